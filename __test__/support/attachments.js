// Talks to the attachment routes of a running host, and makes files to send them.
import { crc32, deflateSync } from 'node:zlib'

/** The address of an attachment route, for a session. */
export const routeOf = (host, sessionId, path = '', query = {}) =>
  `${host.api}/attachments${path && `/${path}`}?${new URLSearchParams({ sessionId, ...query })}`

/** Resolves with the reply's JSON, plus its `status` and, for a refusal, its `code`. */
export async function ask(url, options) {
  const response = await fetch(url, { duplex: 'half', ...options })
  const value = await response.json()
  return { ...value, status: response.status, code: value.error?.code }
}

export const upload = (host, sessionId, name, body, query) =>
  ask(routeOf(host, sessionId, '', { name, ...query }), { method: 'POST', body })

/** The names on a session's rail. */
export const railOf = async (host, sessionId) =>
  (await ask(routeOf(host, sessionId, 'rail'))).files.map(({ name }) => name)

/** The text of a message that the model was sent. */
export const textOf = ({ content }) =>
  typeof content === 'string' ? content : (content ?? []).map(({ text = '' }) => text).join('')

/** The files that the notice right after the user's message `text` lists, in a request to the model. */
export function filesAfter({ messages }, text) {
  const next = messages[messages.findIndex((message) => textOf(message) === text) + 1]
  const lines = next ? textOf(next).split('\n') : []
  return lines.filter((line) => line.startsWith('{"attachment_id"')).map((line) => JSON.parse(line))
}

/** A PNG whose pixels are `paint(x, y)`, as `[red, green, blue]`. */
export function makePng(width, height, paint = () => [40, 120, 220]) {
  const rows = Buffer.alloc(height * (1 + 3 * width))
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) rows.set(paint(x, y), y * (1 + 3 * width) + 1 + 3 * x)
  }
  const word = (value) => Buffer.from(value.toString(16).padStart(8, '0'), 'hex')
  const chunk = (type, data) => {
    const body = Buffer.concat([Buffer.from(type), data])
    return Buffer.concat([word(data.length), body, word(crc32(body))])
  }
  return Buffer.concat([
    Buffer.from('89504e470d0a1a0a', 'hex'),
    chunk('IHDR', Buffer.concat([word(width), word(height), Buffer.from([8, 2, 0, 0, 0])])),
    chunk('IDAT', deflateSync(rows)),
    chunk('IEND', Buffer.alloc(0)),
  ])
}

/** A profile row that gives the host a default model that cannot see, and one called `seer` that can. */
export const MODELS_WITH_A_SEER = {
  id: 'llm-deepseek',
  config: { models: [{ id: 'deepseek-v4-flash' }, { id: 'seer', name: 'Seer', inputModalities: ['text', 'image'] }] },
}

/** The pictures in a request to the model, as bytes. */
export const imagesIn = ({ messages }) =>
  messages
    .flatMap(({ content }) => (Array.isArray(content) ? content : []))
    .flatMap((part) => (part.image_url ? [Buffer.from(part.image_url.url.split(',')[1], 'base64')] : []))
