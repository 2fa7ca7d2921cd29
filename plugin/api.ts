/** `dsh-sourcebook/api`: the same tools with no host. */
import { randomUUID } from 'node:crypto'
import { resolve } from 'node:path'
import { Book } from './book.ts'
import type { ConfigInput } from './config/index.ts'

export interface SourcebookOptions {
  /** `DSH_HOME`. Defaults to that variable, then to `~/.dsh`. */
  home?: string
  /** The folder that relative paths start from, and that imports must stay inside. Defaults to the current one. */
  workspace?: string
  /** The same groups and keys as the plugin's configuration. */
  config?: ConfigInput
}

/** An open book, which counts as one session. */
export interface Sourcebook {
  /** Runs a tool and gives its JSON value. Rejects with an `Error` that has a `code`. */
  call(tool: string, args?: unknown, options?: { signal?: AbortSignal }): Promise<unknown>
  /** Cancels running calls, and releases every file and process. */
  close(): Promise<void>
}

/** Rejects when the configuration has a mistake or the addon cannot load. */
export async function openSourcebook(options: SourcebookOptions = {}): Promise<Sourcebook> {
  const book = await Book.open(options.home, options.config)
  for (const problem of book.problems.values()) {
    await book.close()
    throw problem
  }
  const caller = { session: `library-${randomUUID()}`, workspace: resolve(options.workspace ?? '.') }
  return {
    call: (tool, args, { signal } = {}) => book.run(tool, args, { caller, signal }),
    close: () => book.close(),
  }
}
