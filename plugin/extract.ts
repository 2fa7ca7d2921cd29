/** Reads one file, for the library and the command line. */
import { isAnyArrayBuffer } from 'node:util/types'
import * as z from 'zod'
import type { Document } from '#native'
import type { Book } from './book.ts'
import { SourcebookError } from './errors.ts'
import { parseArguments } from './schema.ts'
import type { CallOptions } from './tool.ts'

/** The ways in which HTML can be turned into text. */
export const HTML_RENDERINGS = ['main', 'whole', 'visible', 'source'] as const

const hintsSchema = z.object({
  name: z.string().optional(),
  contentType: z.string().optional(),
  url: z.string().optional(),
  encoding: z.string().optional(),
  html: z.enum(HTML_RENDERINGS).optional(),
})

/** What is known about a file besides its bytes. */
export type ExtractHints = z.input<typeof hintsSchema>

function asBytes(input: unknown): Uint8Array {
  if (ArrayBuffer.isView(input)) return new Uint8Array(input.buffer, input.byteOffset, input.byteLength)
  if (isAnyArrayBuffer(input)) return new Uint8Array(input)
  throw new SourcebookError('INVALID_ARGS', 'extract takes the bytes of a file. Pass a Buffer or a Uint8Array.')
}

export async function extract(
  book: Book,
  input: unknown,
  hints: ExtractHints,
  options: CallOptions,
): Promise<Document> {
  const bytes = asBytes(input)
  const { html, ...known } = parseArguments(hintsSchema, hints)
  const request = { ...known, html: html ?? (known.url ? 'main' : 'whole'), keepLineEndings: false }
  return book.withCall(options, (store, call) => store.extract(bytes, request, call))
}
