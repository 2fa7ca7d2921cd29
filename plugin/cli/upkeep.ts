/** `sourcebook backup`, `restore`, `export`, `import` and `doctor`. */
import { join, resolve } from 'node:path'
import type { Command } from 'commander'
import type { CopyReport, ImportReport } from '#native'
import { byteSize, count } from '../model-text.ts'
import { EXIT, type Invocation, invoke, plain } from './command.ts'
import { doctor } from './doctor.ts'

function printCopy({ print }: Invocation, verb: string, report: CopyReport): void {
  const { path, bytes, attachments, problems, replaced } = report
  print(report, () =>
    [
      `${verb} ${path}: ${byteSize(bytes)}, with ${count(attachments, 'attachment')}.`,
      ...(replaced ? [`The store that was there is now ${replaced}.`] : []),
      ...problems.map((problem) => `Attachment ${problem}, and was before it was copied.`),
    ].join('\n'),
  )
  if (problems.length > 0) process.exitCode = EXIT.negative
}

function describeImport({ path, added, updated, unchanged, failed }: ImportReport): string {
  const totals = `${added} added, ${updated} updated, ${unchanged} unchanged, ${failed.length} failed`
  return plain([...failed, `Imported ${path}: ${totals}.`].join('\n'))
}

export function addUpkeepCommands(program: Command): void {
  program
    .command('backup')
    .description('copy the whole store, attachments included; DSH may keep running')
    .argument('<folder>', 'a new or empty folder; any other gets a dated folder inside it')
    .action((folder: string, _options: unknown, command: Command) =>
      invoke(command, async (run) => {
        printCopy(
          run,
          'Backed up to',
          await run.book.withCall(run, (store, call) => store.backUp(resolve(folder), call)),
        )
      }),
    )

  program
    .command('restore')
    .description('make a backup the store; DSH must be stopped')
    .argument('<folder>', 'a backup')
    .option('--replace', 'move the present store aside, if there is one')
    .action((folder: string, { replace = false }: { replace?: boolean }, command: Command) =>
      invoke(command, async (run) => {
        const report = await run.book.withCall(run, (store, call) =>
          store.restoreBackup(resolve(folder), replace, call),
        )
        printCopy(run, 'Restored', report)
      }),
    )

  program
    .command('export')
    .description('write every experience and clip as JSON Lines')
    .argument('[file]', 'where to; - is standard output', '-')
    .action((file: string, _options: unknown, command: Command) =>
      invoke(command, async ({ book, print, ...options }) => {
        const path = file === '-' ? undefined : resolve(file)
        const { text, ...counts } = await book.withCall(options, (store, call) => store.exportItems(path, call))
        const summary = `Exported ${count(counts.experiences, 'experience')} and ${count(counts.clips, 'clip')}`
        if (text === undefined) print({ path, ...counts }, () => `${summary} to ${path}.`)
        else process.stdout.write(text)
      }),
    )

  program
    .command('import')
    .description("add the experiences and clips of an export, or the experiences of dsh-knowledge's database")
    .argument('[file]', 'JSON Lines or kb.sqlite (default: knowledge/kb.sqlite in DSH_HOME)')
    .action((file: string | undefined, _options: unknown, command: Command) =>
      invoke(command, async ({ book, print, ...options }) => {
        const path = resolve(file ?? join(book.home, 'knowledge', 'kb.sqlite'))
        const report = await book.withCall(options, (store, call) => store.importItems(path, call))
        print(report, describeImport)
        if (report.failed.length > 0) process.exitCode = EXIT.negative
      }),
    )

  program
    .command('doctor')
    .description('check the binary, the store, the index, the session logs, the search back end and the proxy')
    .option('--rebuild-index', 'first make the search index afresh from the stored texts')
    .action(({ rebuildIndex = false }: { rebuildIndex?: boolean }, command: Command) =>
      invoke(command, (run) => doctor(run, rebuildIndex)),
    )
}
