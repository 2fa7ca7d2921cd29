/** `sourcebook extract`: a file's text, as the knowledge base and the model get it. */
import { readFile } from 'node:fs/promises'
import { buffer } from 'node:stream/consumers'
import { type Command, Option } from 'commander'
import { messageOf, SourcebookError } from '../errors.ts'
import { extract, type ExtractHints, HTML_RENDERINGS } from '../extract.ts'
import { invoke, plain } from './command.ts'

function readInput(file: string): Promise<Buffer> {
  if (file === '-') return buffer(process.stdin)
  return readFile(file).catch((error: NodeJS.ErrnoException) => {
    throw error.code === 'ENOENT'
      ? new SourcebookError('NOT_FOUND', `${file} does not exist. Check the path.`)
      : new SourcebookError('READ_FAILED', `cannot read ${file}: ${messageOf(error)}.`)
  })
}

export function addExtractCommands(program: Command): void {
  program
    .command('extract')
    .description('print the text of a PDF, Office file, EPUB, notebook, web page or text file')
    .argument('<file>', 'the file, or - for standard input')
    .option('--encoding <name>', 'the encoding of a text file, such as gb18030 (default: detected)')
    .option('--url <url>', 'where a saved web page came from; only its main content is kept')
    .addOption(new Option('--html <part>', 'what to keep of a web page').choices(HTML_RENDERINGS))
    .action((file: string, hints: ExtractHints, command: Command) =>
      invoke(command, async ({ book, caller, signal, json, print }) => {
        const document = await extract(book, await readInput(file), { ...hints, name: file }, { caller, signal })
        print(document, ({ text }) => plain(text))
        if (!json) for (const warning of document.warnings) console.error(`warning: ${plain(warning)}`)
      }),
    )
}
