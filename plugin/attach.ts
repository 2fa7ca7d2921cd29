/** The library's way to attach a file: it counts as sent at once, since there is no message to wait for. */
import { randomUUID } from 'node:crypto'
import { Readable } from 'node:stream'
import type { Attachment, Caller } from '#native'
import type { Book } from './book.ts'
import { SourcebookError } from './errors.ts'
import { receive } from './host/attachments/receive.ts'

export async function attach(book: Book, caller: Caller, bytes: Uint8Array, name: string): Promise<Attachment> {
  book.require('attachments')
  if (!ArrayBuffer.isView(bytes) || typeof name !== 'string') {
    throw new SourcebookError('INVALID_ARGS', 'attach takes a Uint8Array and { name }.')
  }
  const message = randomUUID()
  const request = { name: name.toWellFormed(), size: bytes.byteLength, message }
  const file = await receive(book, caller, request, Readable.from([bytes]), () => {})
  await book.withCall({ caller }, (store, call) => store.markAttachmentsSent(message, call))
  return { ...file, state: 'sent' }
}
