/** `sourcebook call`: any tool, as the model calls it. */
import { text as readAll } from 'node:stream/consumers'
import type { Command } from 'commander'
import { invoke, parseJson, plain } from './command.ts'

export function addCallCommand(program: Command): void {
  program
    .command('call')
    .description('run any tool, and print what the model would see (or, with --json, its value)')
    .argument('<tool>', 'such as kb_search')
    .argument('[json]', 'the arguments, or - to read them from standard input', '{}')
    .option('--session <id>', 'act as this session, so that calls share attachments and receipts')
    .action((name: string, json: string, { session }: { session?: string }, command: Command) =>
      invoke(command, async ({ book, caller, signal, print }) => {
        const args = parseJson(json === '-' ? await readAll(process.stdin) : json, 'the second argument')
        const value = await book.run(name, args, { caller: { ...caller, session }, signal })
        print(value, () => plain(book.tool(name).render(value)))
      }),
    )
}
