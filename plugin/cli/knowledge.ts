/** `sourcebook add`, `search`, `read`, `list`, `stats`, `remove` and `remember`. */
import { styleText } from 'node:util'
import { type Command, Option } from 'commander'
import type { KbAddResult, KbHit, KbReadResult } from '#native'
import { count } from '../model-text.ts'
import { parseArguments } from '../schema.ts'
import type { Tool } from '../tool.ts'
import { importCounts, importLines } from '../tools/kb-add.ts'
import { KINDS, pathArgument } from '../tools/kb-arguments.ts'
import { itemLine, kbList } from '../tools/kb-list.ts'
import { kbRead } from '../tools/kb-read.ts'
import { kbRemember } from '../tools/kb-remember.ts'
import { kbRemove } from '../tools/kb-remove.ts'
import { kbSearch, placeOf, searchNotes } from '../tools/kb-search.ts'
import { kbStats } from '../tools/kb-stats.ts'
import { EXIT, type Invocation, invoke, plain } from './command.ts'
import { withProgressBar } from './progress.ts'

/** Lines of a hit that are printed without `--full`. */
const HIT_LINES = 4

type Options = Record<string, unknown>

function run<Value>(tool: Tool<Tool['schema'], Value>, args: unknown, invocation: Invocation): Promise<Value> {
  return invocation.book.run(tool.name, args, invocation) as Promise<Value>
}

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value]
const kindOption = (): Option => new Option('-k, --kind <kind>', 'only this kind').choices(KINDS)

/** A hit's lines with their numbers: those with the most matches, or all. */
function hitLines({ text, matches, startLine }: KbHit, full: boolean): string[] {
  let start = 0
  const lines = text.split('\n').map((line, nth) => {
    const end = start + line.length
    const within = matches.filter(([from, to]) => from < end && to > start)
    let [shown, at] = ['', start]
    for (const [from, to] of within) {
      const match = text.slice(Math.max(from, start), Math.min(to, end))
      shown += plain(text.slice(at, from)) + styleText(['bold', 'red'], plain(match))
      at = to
    }
    const number = styleText('green', String(startLine + nth).padStart(5))
    start = end + 1
    return {
      nth,
      text: `${number}  ${shown}${plain(text.slice(at, end))}`,
      weight: within.length + (line.trim() ? 1 : 0),
    }
  })
  if (full) return lines.map((line) => line.text)
  const ranked = lines.toSorted((a, b) => b.weight - a.weight)
  const best = ranked.filter(({ weight }) => weight > (matches.length > 0 ? 1 : 0)).slice(0, HIT_LINES)
  return best.toSorted((a, b) => a.nth - b.nth).map((line) => line.text)
}

function hitText(hit: KbHit, full: boolean): string {
  const place = Object.entries(placeOf(hit)).map(([unit, at]) => `${unit} ${at}`)
  const notes = [...place, ...(hit.path.endsWith(hit.title) ? [] : [hit.title]), ...(hit.missing ? ['(missing)'] : [])]
  const head = `${styleText('magenta', plain(hit.citation))}  ${styleText('dim', plain(notes.join('  ')))}`
  return [head.trimEnd(), ...hitLines(hit, full)].join('\n')
}

async function add(path: string, options: Options, invocation: Invocation): Promise<KbAddResult> {
  const { book } = invocation
  book.require('knowledge')
  const { recursive, encoding } = options as { recursive: boolean; encoding?: string }
  const request = { path: parseArguments(pathArgument, path), recursive, encoding }
  const progress = new book.native.ImportProgress()
  const work = book.withCall(invocation, (store, call) => store.kbAdd(request, progress, call))
  return withProgressBar(() => progress.get(), work)
}

function together(one: KbAddResult, other: KbAddResult): KbAddResult {
  const { files, ...counts } = other
  const sums = Object.entries(counts).map(([status, number]) => [status, number + one[status as keyof typeof counts]])
  return { ...(Object.fromEntries(sums) as typeof counts), files: [...one.files, ...files] }
}

/** All the lines asked for, however many of the tool's pages they take. */
async function readWhole(args: Options, invocation: Invocation): Promise<KbReadResult> {
  let whole = await run(kbRead, args, invocation)
  const wanted = (): boolean => whole.more && whole.endLine < Number(args.end_line ?? Infinity)
  while (wanted()) {
    const next = await run(kbRead, { ...args, page: undefined, start_line: whole.endLine + 1 }, invocation)
    if (args.page !== undefined && next.pages?.[0]?.page !== args.page) break
    const rest = args.page === undefined ? next : await run(kbRead, { ...args, start_line: next.startLine }, invocation)
    whole = { ...whole, endLine: rest.endLine, more: rest.more, text: `${whole.text}\n${rest.text}` }
  }
  return whole
}

export function addKnowledgeCommands(program: Command): void {
  program
    .command('add')
    .description('import files or folders of the current folder into the knowledge base')
    .argument('<paths...>')
    .option('--no-recursive', "leave out a folder's folders")
    .option('--encoding <name>', 'the encoding of the text files, kept for later reads (default: detected)')
    .option('-v, --verbose', 'list every file')
    .action((paths: string[], options: Options, command: Command) =>
      invoke(command, async (invocation) => {
        const results: KbAddResult[] = []
        for (const path of paths) results.push(await add(path, options, invocation))
        const result = results.reduce(together)
        const lines = importLines(result, options.verbose ? Infinity : undefined)
        invocation.print(result, () => plain([...lines, importCounts(result)].join('\n')))
        if (result.failed > 0 || result.skipped === result.files.length) process.exitCode = EXIT.negative
      }),
    )

  program
    .command('search')
    .description('search the knowledge base; put -- before a query that has a word starting with -')
    .argument('<query...>', 'keywords or a question; "quote" an exact phrase')
    .option('-n, --limit <n>', 'the most hits, up to 50 (default: 8)', Number)
    .addOption(kindOption())
    .option('-p, --path <prefix>', 'only this folder, or paths that start so')
    .option('-a, --alternative <query>', 'another wording, or a translation; may be repeated', collect)
    .option('-x, --exclude <words>', 'leave out hits that hold this; may be repeated', collect)
    .option('--full', 'print whole passages, not only the lines that match best')
    .action((words: string[], { alternative, full, ...options }: Options, command: Command) =>
      invoke(command, async (invocation) => {
        const result = await run(
          kbSearch,
          { ...options, query: words.join(' '), alternatives: alternative },
          invocation,
        )
        invocation.print(result, () => {
          if (!('guesses' in result)) return plain(kbSearch.render(result))
          for (const note of searchNotes(result)) console.error(plain(note))
          return result.hits.map((hit) => hitText(hit, Boolean(full))).join('\n\n')
        })
        if (result.hits.length === 0) process.exitCode = EXIT.negative
      }),
    )

  program
    .command('read')
    .description('print a document of the knowledge base')
    .argument('<path>', 'a path, or a citation such as notes/deploy.md:40-52')
    .option('--page <n>', 'only this page, slide or sheet', Number)
    .action((place: string, options: Options, command: Command) =>
      invoke(command, async (invocation) => {
        // The colon of `experience:123` starts no line number.
        const [, path = place, first, last = first] =
          /^((?!(?:experience|attachment|session):\d+$).+):(\d+)(?:-(\d+))?$/.exec(place) ?? []
        const lines = first === undefined ? {} : { start_line: Number(first), end_line: Number(last) }
        invocation.print(await readWhole({ ...options, path, ...lines }, invocation), ({ text, missing }) => {
          if (missing) console.error('The file is gone; this is its last text.')
          return `${plain(text)}\n`
        })
      }),
    )

  program
    .command('list')
    .description('list the knowledge base, newest first')
    .addOption(kindOption())
    .option('-p, --path <prefix>', 'only this folder, or paths that start so')
    .option('--removed', 'list the removed clips and experiences')
    .option('-n, --limit <n>', 'the most to list (default: 50)', Number)
    .option('--offset <n>', 'how many to pass over', Number)
    .action((options: Options, command: Command) =>
      invoke(command, async (invocation) =>
        invocation.print(await run(kbList, options, invocation), ({ items, total, nextOffset }) => {
          if (total === 0) console.error('No documents.')
          if (nextOffset !== undefined)
            console.error(`${count(total, 'document')}. For more, use --offset ${nextOffset}.`)
          return plain(items.map(itemLine).join('\n'))
        }),
      ),
    )

  program
    .command('stats')
    .description("print the knowledge base's totals, place and size")
    .action((_options: Options, command: Command) =>
      invoke(command, async (invocation) =>
        invocation.print(await run(kbStats, {}, invocation), (stats) => kbStats.render(stats)),
      ),
    )

  program
    .command('remove')
    .description('remove a document or folder from the knowledge base; files on the disk are untouched')
    .argument('<path>')
    .option('--restore', 'undo a removal')
    .addOption(new Option('--purge', 'keep no copy of a clip or an experience').conflicts('restore'))
    .action((path: string, { restore, purge }: { restore?: boolean; purge?: boolean }, command: Command) =>
      invoke(command, async (invocation) => {
        invocation.book.require('knowledge')
        // Purging cannot be undone, so the model's tool does not offer it.
        const request = { ...parseArguments(kbRemove.schema, { path, restore }), purge }
        const result = await invocation.book.withCall(invocation, (store, call) => store.kbRemove(request, call))
        const outcome = `${restore ? 'Restored' : 'Removed'} ${count(result.removed + result.restored, 'document')}.`
        invocation.print(result, () => (restore || purge ? outcome : `${outcome} To undo it, add --restore.`))
      }),
    )

  program
    .command('remember')
    .description('record a problem and its solution; an existing title updates it')
    .argument('[title]')
    .option('--title <title>', 'the same as the argument')
    .requiredOption('--problem <text>', 'what went wrong')
    .requiredOption('--solution <text>', 'what put it right')
    .option('--tags <tags>', 'separated by commas')
    .option('--source <text>', 'where it was learned')
    .action((title: string | undefined, options: Options, command: Command) =>
      invoke(command, async (invocation) =>
        invocation.print(await run(kbRemember, { title, ...options }, invocation), (report) =>
          kbRemember.render(report),
        ),
      ),
    )
}
