/** `dsh-sourcebook/api`: the same tools with no host. */
import { randomUUID } from 'node:crypto'
import { resolve } from 'node:path'
import type { Attachment, Document } from '#native'
import { attach } from './attach.ts'
import { Book } from './book.ts'
import { extract } from './extract.ts'
import type { AskModel } from './host/models.ts'

export type { AskModel, Attachment, Document }

/** What is known about a file besides its bytes. */
export interface ExtractOptions {
  /** The file's name. It tells HTML and notebooks from other text. */
  name?: string
  /** The `Content-Type` that the bytes came with. */
  contentType?: string
  /** Where the bytes were fetched from. Nothing is fetched. */
  url?: string
  /** The text's encoding, such as `gb18030`. Detected by default. */
  encoding?: string
  /** What to keep of HTML. The default is `main` with a `url`, and `whole` without. */
  html?: 'main' | 'whole' | 'visible' | 'source'
  signal?: AbortSignal
}

export interface SourcebookOptions {
  /** `DSH_HOME`. Defaults to that variable, then to `~/.dsh`. */
  home?: string
  /** The folder that relative paths start from, and that imports must stay inside. Defaults to the current one. */
  workspace?: string
  /** The same groups and keys as the plugin's configuration. */
  config?: Partial<Record<'search' | 'knowledge' | 'attachments' | 'citations', Record<string, unknown>>>
  /** The model that reviews the claims of `verified_research`. Without one, they are judged by their words alone. */
  askModel?: AskModel
}

/** An open book, which counts as one session. */
export interface Sourcebook {
  /** Runs a tool and gives its JSON value. Rejects with an `Error` that has a `code`. */
  call(tool: string, args?: unknown, options?: { signal?: AbortSignal }): Promise<unknown>
  /**
   * Reads the text of a file. Rejects with `ENCRYPTED`, `NO_TEXT_LAYER`, `UNSUPPORTED_FORMAT`, `DAMAGED`
   * or `TOO_LARGE`; a file that is partly readable gives that part and `warnings`.
   */
  extract(bytes: Uint8Array | ArrayBuffer, options?: ExtractOptions): Promise<Document>
  /** Stores a file for the attachment tools of this book, which take its `attachmentId`. */
  attach(bytes: Uint8Array, options: { name: string }): Promise<Attachment>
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
    call: (tool, args, { signal } = {}) => book.run(tool, args, { caller, signal, askModel: options.askModel }),
    extract: (bytes, { signal, ...hints } = {}) => extract(book, bytes, hints, { caller, signal }),
    attach: (bytes, file) => attach(book, caller, bytes, file?.name),
    close: () => book.close(),
  }
}
