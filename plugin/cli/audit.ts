/** `sourcebook audit` and `sourcebook receipts`: checking a session offline, and what that rests on. */
import { writeFile } from 'node:fs/promises'
import { extname } from 'node:path'
import { type Command, Option } from 'commander'
import type { CitationAudit, ReceiptUsage } from '#native'
import { auditPage } from '../citations/audit-page.ts'
import { auditText, explained, summaryLine } from '../citations/text.ts'
import { WORDING } from '../citations/wording.ts'
import { messageOf, SourcebookError } from '../errors.ts'
import { byteSize, count } from '../model-text.ts'
import { EXIT, invoke, plain } from './command.ts'

type Language = keyof typeof WORDING

const FORMATS = {
  text: (audit: CitationAudit, language: Language) => `${auditText(WORDING[language], audit)}\n`,
  json(audit: CitationAudit, language: Language) {
    const answers = audit.answers.map((answer) => explained(answer, WORDING[language]))
    return `${JSON.stringify({ ...audit, answers }, null, 2)}\n`
  },
  html: (audit: CitationAudit, language: Language) => auditPage(language, audit),
}

type Format = keyof typeof FORMATS

const BY_EXTENSION: Record<string, Format | undefined> = { '.html': 'html', '.htm': 'html', '.json': 'json' }

interface AuditOptions {
  format?: Format
  html?: boolean
  output?: string
  lang: Language
  strict?: boolean
}

function audit(session: string, options: AuditOptions, command: Command): Promise<void> {
  return invoke(command, async (invocation) => {
    const { output, lang, strict } = options
    const result = await invocation.book.withCall(invocation, (store, call) => store.auditSession(session, call))
    const asked = options.format ?? (options.html ? 'html' : invocation.json ? 'json' : undefined)
    const report = FORMATS[asked ?? BY_EXTENSION[extname(output ?? '').toLowerCase()] ?? 'text'](result, lang)
    if (output === undefined) process.stdout.write(plain(report))
    else {
      await writeFile(output, report).catch((error: unknown) => {
        throw new SourcebookError('WRITE_FAILED', `cannot write the report: ${messageOf(error)}.`)
      })
      const { tally } = result
      invocation.print({ output, tally }, () => `Wrote ${output}. ${summaryLine(WORDING[lang], tally)}`.trim())
    }
    if (result.tally.mismatch > 0 || (strict && result.tally.unretrieved > 0)) process.exitCode = EXIT.negative
  })
}

function describeUsage({ sessions, receipts, pages, bytes }: ReceiptUsage): string {
  return `${count(receipts, 'receipt')} of ${count(sessions, 'session')} and ${count(pages, 'page')}, ${byteSize(bytes)}`
}

function addReceiptCommands(receipts: Command): void {
  receipts
    .command('usage', { isDefault: true })
    .description('say how much is kept')
    .action((_: unknown, command: Command) =>
      invoke(command, async (invocation) => {
        const usage = await invocation.book.withCall(invocation, (store, call) => store.receiptUsage(call))
        invocation.print(usage, describeUsage)
      }),
    )

  receipts
    .command('text')
    .description("print a fetched page's text as it was read, with no network")
    .argument('<hash>', 'its SHA-256, or at least the first 8 digits')
    .action((hash: string, _: unknown, command: Command) =>
      invoke(command, async (invocation) => {
        const text = await invocation.book.withCall(invocation, (store, call) => store.storedText(hash, call))
        // No line feed is added, so that the output has that very hash.
        if (invocation.json) invocation.print({ text }, String)
        else process.stdout.write(plain(text))
      }),
    )

  receipts
    .command('delete')
    .description("delete a session's receipts and pages, or all of them")
    .argument('[session]', "the session's whole id")
    .option('--all', 'every session')
    .action((session: string | undefined, { all = false }: { all?: boolean }, command: Command) =>
      invoke(command, async (invocation) => {
        if (all === (session !== undefined)) {
          throw new SourcebookError('INVALID_ARGS', "give either a session's id or --all.")
        }
        const gone = await invocation.book.withCall(invocation, (store, call) => store.deleteReceipts(session, call))
        const isUnknown = !all && gone.sessions === 0
        invocation.print(gone, () =>
          isUnknown ? 'No session of that id has receipts.' : `Deleted ${describeUsage(gone)}.`,
        )
        if (isUnknown) process.exitCode = EXIT.negative
      }),
    )
}

export function addAuditCommands(program: Command): void {
  program
    .command('audit')
    .description("check every citation of a session's answers against what it read; exits 1 on a mismatch")
    .argument('<session>', "the session's id, the start of it, or the path of its log")
    .addOption(
      new Option('--format <format>', "default: text, or by the output's extension").choices(Object.keys(FORMATS)),
    )
    .option('--html', 'the same as --format html: one self-contained page')
    .option('-o, --output <file>', 'write the report there')
    .addOption(new Option('--lang <language>', "the report's language").choices(Object.keys(WORDING)).default('en'))
    .option('--strict', 'also exit 1 when a cited source was never read')
    .action(audit)

  addReceiptCommands(program.command('receipts').description('the record of what each session was shown'))
}
