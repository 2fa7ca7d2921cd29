/** Sends a stored file as a download, whole or by range. */
import { open } from 'node:fs/promises'
import type { IncomingMessage, ServerResponse } from 'node:http'
import { pipeline } from 'node:stream/promises'
import type { StoredAttachment } from '#native'

/** Names the file in plain ASCII for old clients, and exactly for the rest (RFC 6266). */
function disposition(name: string): string {
  const ascii = name.replace(/[^ -~]|["\\%]/gu, '_')
  const exact = encodeURIComponent(name).replace(
    /['()*]/g,
    (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`,
  )
  return `attachment; filename="${ascii}"; filename*=UTF-8''${exact}`
}

/** The one range of bytes that a request asks for, both ends included. Any other `Range` is ignored (RFC 9110). */
function rangeOf({ headers }: IncomingMessage, size: number, tag: string): { start: number; end: number } | undefined {
  const [, first, last] = /^bytes=(\d*)-(\d*)$/i.exec(headers.range ?? '') ?? []
  if ((!first && !last) || (headers['if-range'] ?? tag) !== tag) return undefined
  if (!first) return { start: Math.max(0, size - Number(last)), end: size - 1 }
  if (last && Number(last) < Number(first)) return undefined
  return { start: Number(first), end: Math.min(size - 1, last ? Number(last) : Infinity) }
}

/** Never inline: a page or an SVG that was uploaded would run with the host's origin. */
export async function sendFile(
  request: IncomingMessage,
  response: ServerResponse,
  file: StoredAttachment,
): Promise<void> {
  const tag = `"${file.sha256}"`
  const range = rangeOf(request, file.size, tag)
  if (range && range.start > range.end) {
    return void response.writeHead(416, { 'content-range': `bytes */${file.size}` }).end()
  }
  const handle = await open(file.path)
  try {
    response.writeHead(range ? 206 : 200, {
      'content-type': /^[\w.+-]+\/[\w.+-]+$/.test(file.mediaType) ? file.mediaType : 'application/octet-stream',
      'content-length': range ? range.end - range.start + 1 : file.size,
      ...(range && { 'content-range': `bytes ${range.start}-${range.end}/${file.size}` }),
      'content-disposition': disposition(file.name),
      'content-security-policy': 'sandbox',
      'accept-ranges': 'bytes',
      'cache-control': 'private, no-cache',
      etag: tag,
    })
    if (request.method === 'HEAD') response.end()
    else await pipeline(handle.createReadStream({ ...range, highWaterMark: 256 * 1024 }), response)
  } finally {
    await handle.close()
  }
}
