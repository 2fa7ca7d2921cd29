/** What every command shares: the global options, an open book, and the way results are printed. */
import { readFile } from 'node:fs/promises'
import type { Command } from 'commander'
import { Book } from '../book.ts'
import { messageOf, SourcebookError } from '../errors.ts'
import type { CallOptions } from '../tool.ts'

/** Exit codes, as `grep` has them. */
export const EXIT = {
  /** It ran, and the answer is no: nothing found, a file not imported, a citation that does not match. */
  negative: 1,
  /** The command line or the arguments are wrong. */
  usage: 2,
  /** It could not do its work. */
  failure: 3,
  /** Ctrl-C. */
  interrupted: 130,
} as const

/** A running command's tools. The workspace is the current folder, and Ctrl-C fires `signal`. */
export interface Invocation extends CallOptions {
  book: Book
  /** Whether `--json` was given. */
  json: boolean
  /** Prints `value` as JSON under `--json`, and otherwise what `text` makes of it. */
  print<Value>(value: Value, text: (value: Value) => string): void
}

/** Parses JSON that the user typed or saved; `what` names it in the error. */
export function parseJson(text: string, what: string): unknown {
  try {
    return JSON.parse(text)
  } catch (error) {
    throw new SourcebookError('INVALID_ARGS', `${what} is not JSON: ${messageOf(error)}.`)
  }
}

/** Source text must not drive the terminal. Call this before adding colours. */
export function plain(text: string): string {
  return process.stdout.isTTY ? text.replace(/[^\P{Cc}\n\t]/gu, '\uFFFD') : text
}

async function readConfig(path: string | undefined): Promise<unknown> {
  if (!path) return undefined
  const bytes = await readFile(path).catch((error: unknown) => {
    throw new SourcebookError('INVALID_ARGS', `cannot read the configuration: ${messageOf(error)}.`)
  })
  return parseJson(new TextDecoder().decode(bytes), path)
}

/** Opens the book for one command and closes it afterwards. */
export async function invoke(command: Command, work: (invocation: Invocation) => Promise<void>): Promise<void> {
  const { home, config, json = false } = command.optsWithGlobals<{ home?: string; config?: string; json?: boolean }>()
  const book = await Book.open(home, await readConfig(config))
  const interrupt = new AbortController()
  process.once('SIGINT', () => interrupt.abort())
  try {
    await work({
      book,
      json,
      caller: { workspace: process.cwd() },
      signal: interrupt.signal,
      print(value, text) {
        const output = json ? JSON.stringify(value, null, 2) : text(value)
        process.stdout.write(output === '' || output.endsWith('\n') ? output : `${output}\n`)
      },
    })
  } finally {
    await book.close()
  }
}
