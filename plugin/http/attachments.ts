/** The routes of uploads, the rail and downloads. */
import * as z from 'zod'
import { SourcebookError } from '../errors.ts'
import { traceAncestry } from '../host/attachments/ancestry.ts'
import { changeRail } from '../host/attachments/order.ts'
import { receive } from '../host/attachments/receive.ts'
import { startTrace } from '../host/attachments/trace.ts'
import { hostTakesFiles } from '../host/probes.ts'
import { sendFile } from './download.ts'
import { type Exchange, jsonBody, type Route } from './route.ts'

/** What `GET attachments/uploader` answers. */
export interface Uploader {
  /** False on a host that takes any file itself. */
  needed: boolean
  maxFileBytes: number
  maxFilesPerBatch: number
  maxBatchBytes: number
}

const batch = z.object({ files: z.array(z.object({ name: z.string(), size: z.int().min(0) })) })

/** To the store, a caller with no session is its owner and reaches every file. No request may be that. */
function sessionRoute(method: Route['method'], path: string, handle: Route['handle']): Route {
  async function guarded(exchange: Exchange): Promise<unknown> {
    if (exchange.caller.session) return handle(exchange)
    throw new SourcebookError('SESSION_NOT_FOUND', 'attachments belong to a session. Give its id as sessionId.')
  }
  return { method, path, handle: guarded }
}

export const attachmentRoutes: Route[] = [
  sessionRoute('POST', 'attachments', async ({ book, caller, query, request }) => {
    const size = Math.min(Number(request.headers['content-length'] ?? 0), Number.MAX_SAFE_INTEGER)
    const upload = { name: query.get('name') ?? '', size, attachmentId: query.get('id') ?? undefined }
    // A client may not read the refusal until it has sent its last byte.
    return receive(book, caller, upload, request).finally(() => request.resume())
  }),

  sessionRoute('POST', 'attachments/batch', async (exchange) => {
    const { files } = await jsonBody(exchange, batch)
    return { ids: await changeRail(exchange.book, exchange, (store, call) => store.announceUploads(files, call)) }
  }),

  sessionRoute('GET', 'attachments/rail', (exchange) =>
    changeRail(exchange.book, exchange, (store, call) => store.unsentAttachments(call)),
  ),

  sessionRoute('GET', 'attachments/:id', async (exchange) => {
    const { book, id, query, request, response } = exchange
    await traceAncestry(exchange.host.context, book, exchange.caller)
    const file = await book.withCall(exchange, (store, call) => store.locateAttachment(id, query.get('name'), call))
    await sendFile(request, response, file)
  }),

  sessionRoute('DELETE', 'attachments/:id', async ({ book, caller, id }) => {
    const trace = startTrace()
    await changeRail(book, { caller }, (store, call) => store.withdrawAttachment(id, call))
    trace(id, 'withdrawn')
    return { withdrawn: true }
  }),

  {
    method: 'GET',
    path: 'attachments/uploader',
    async handle({ book, host }): Promise<Uploader> {
      const { maxFileBytes, maxFilesPerBatch, maxBatchBytes } = book.config.attachments
      return { needed: !hostTakesFiles(host.context), maxFileBytes, maxFilesPerBatch, maxBatchBytes }
    },
  },
]
