/** Streams one file into the store. */
import { type Readable, Writable } from 'node:stream'
import { finished } from 'node:stream/promises'
import type { Attachment, Caller, UploadRequest } from '#native'
import type { Book } from '../../book.ts'
import { messageOf, SourcebookError } from '../../errors.ts'
import { changeRail } from './order.ts'
import { startTrace, type Trace } from './trace.ts'

/** The most bytes that wait in memory while the store writes the ones before. */
const BUFFER_BYTES = 2 * 1024 * 1024

/** Unlike `pipeline`, a failure leaves `body` open, so that a request can still be answered. */
async function pump(body: Readable, write: (chunks: Buffer[]) => Promise<void>): Promise<void> {
  const sink = new Writable({
    highWaterMark: BUFFER_BYTES,
    writev: (entries, done) => void write(entries.map(({ chunk }) => chunk as Buffer)).then(() => done(), done),
  })
  finished(body).catch((cause: unknown) => {
    sink.destroy(new SourcebookError('ABORTED', 'the upload was cut off. Attach the file again.', { cause }))
  })
  await finished(body.pipe(sink))
}

/** Resolves once the file is on the disk. Its text is then extracted in the background. */
export async function receive(
  book: Book,
  caller: Caller,
  request: UploadRequest,
  body: Readable,
  trace: Trace = startTrace(),
): Promise<Attachment> {
  let id: string | undefined
  return book.withCall({ caller }, async (store, call) => {
    try {
      const upload = (id = await changeRail(book, { caller }, () => store.beginUpload(request, call)))
      trace(id, `receiving ${JSON.stringify(request.name.slice(0, 255))} for session ${caller.session}`)
      await pump(body, (chunks) => store.writeUpload(upload, chunks, call))
      trace(id, 'received')
      const file = await store.finishUpload(id, call)
      trace(id, `stored ${file.size} bytes as ${file.sha256}`)
      store.outlineAttachment(id, call).then(
        ({ kind, totalLines }) => trace(id, `examined: ${kind}, ${totalLines} lines`),
        (error: unknown) => trace(id, `has no text: ${messageOf(error)}`),
      )
      return file
    } catch (error) {
      trace(id, `failed: ${messageOf(error)}`)
      if (id) await store.abandonUpload(id, messageOf(error), call)
      throw error
    }
  })
}
