/** Each area keeps its own strings, in both of the host's languages. */
import { useWatched } from './host/page.tsx'
import { hostLocale } from './host/probes.ts'

/** `zh` must have every key of `en`. An entry with parameters is a function. */
export function defineStrings<Table>(tables: { en: Table; zh: NoInfer<Table> }): { en: Table; zh: Table } {
  return tables
}

/** The strings in the host's language, rendering again when that is switched. */
export function useStrings<Table>(tables: { en: Table; zh: Table }): Table {
  return tables[useWatched(hostLocale)]
}

/** The strings in the host's language now, for code outside React. */
export function currentStrings<Table>(tables: { en: Table; zh: Table }): Table {
  return tables[hostLocale.get()]
}

/** An English count, such as `1 file` or `1,200 files`. */
export function plural(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString('en')} ${count === 1 ? one : many}`
}
