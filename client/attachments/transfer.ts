/** Moves one file's bytes. Only `XMLHttpRequest` reports how far an upload has got. */
import type { Attachment } from '#native'
import { apiUrl, replyError } from '../api.ts'

/** Where a file's bytes are served. `name` picks among uploads of the same bytes. */
export function downloadUrl(sessionId: string | undefined, id: string, name?: string): string {
  return apiUrl(`attachments/${encodeURIComponent(id)}`, { sessionId, name })
}

/** Uploads a file into the place that `id` holds. `onProgress` gets the share that is done, from 0 to 1. */
export function sendFile(
  file: File,
  query: { sessionId: string; id: string },
  signal: AbortSignal,
  onProgress: (share: number) => void,
): Promise<Attachment> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted()
    const request = new XMLHttpRequest()
    request.open('POST', apiUrl('attachments', { ...query, name: file.name }))
    request.responseType = 'json'
    request.upload.addEventListener('progress', ({ loaded }) => onProgress(loaded / file.size))
    request.addEventListener('loadend', () => {
      const reply: unknown = request.response
      if (request.status === 200 && reply) resolve(reply as Attachment)
      else reject(replyError(request.status, reply))
    })
    signal.addEventListener('abort', () => request.abort())
    request.send(file)
  })
}
