/** The licence texts of the libraries that are linked into the addon or bundled into `lib/`. */
import { readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { output, ROOT } from '../run.ts'

interface Library {
  name: string
  version: string
  license?: string
  folder: string
}

/** The crates that any platform's binary links. */
function crates(): Library[] {
  const tree = output('cargo', [
    'tree',
    '--locked',
    '--target',
    'all',
    '--edges',
    'normal,no-proc-macro',
    '--prefix',
    'none',
  ])
  const linked = new Set(tree.split('\n').map((line) => line.split(' ', 2).join(' ')))
  const { packages } = JSON.parse(output('cargo', ['metadata', '--locked', '--format-version', '1'])) as {
    packages: (Omit<Library, 'folder'> & { source: string | null; manifest_path: string })[]
  }
  return packages
    .filter(({ name, version, source }) => source && linked.has(`${name} v${version}`))
    .map((crate) => ({ ...crate, folder: dirname(crate.manifest_path) }))
}

function npmPackages(names: string[]): Library[] {
  return names.map((name) => {
    const folder = join(ROOT, 'node_modules', name)
    return { ...(JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')) as Library), folder }
  })
}

/** One text with each distinct licence once, under the libraries that carry it. `bundled` names npm packages. */
export function thirdPartyNotices(bundled: string[]): string {
  const holders = new Map<string, string[]>()
  for (const { name, version, license, folder } of [...npmPackages(bundled), ...crates()]) {
    const texts = readdirSync(folder, { withFileTypes: true })
      .filter((entry) => entry.isFile() && /^(licen[cs]e|copying|copyright|notice)/i.test(entry.name))
      .map((entry) => readFileSync(join(folder, entry.name), 'utf8').trim())
    for (const text of texts.length > 0 ? texts.toSorted() : [`Licensed under ${license}.`]) {
      holders.getOrInsert(text, []).push(`${name} ${version}`)
    }
  }
  return Array.from(holders, ([text, names]) => `${names.join(', ')}\n\n${text}\n`).join(`\n${'-'.repeat(80)}\n\n`)
}
