// Writes session logs as the hosts do, in any format from v0 to v4.
import { join } from 'node:path'
import { constants, zstdCompressSync, zstdDecompressSync } from 'node:zlib'
import { writeFiles } from './scratch.js'

const START = Date.UTC(2026, 0, 31, 12)
const blocks = (text) => [{ type: 'text', text }]
const APPEND = { surfaceOp: 'append' }

/** One checksummed frame. */
export const frame = (text) => zstdCompressSync(text, { params: { [constants.ZSTD_c_checksumFlag]: 1 } })

/** The text of each frame. Node stops at the end of the first, so the rest is fed again. */
export function* framesOf(bytes) {
  for (let at = 0; at < bytes.length;) {
    const { buffer, engine } = zstdDecompressSync(bytes.subarray(at), { info: true })
    at += engine.bytesWritten
    yield buffer.toString()
  }
}

/** The header and rows of a compressed log. */
export const rowsOf = (bytes) => [...framesOf(bytes)].join('').trimEnd().split('\n').map(JSON.parse)

export const jsonLines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('')

/** The header in a frame of its own, then `perFrame` rows to a frame. */
export function compress([header, ...rows], perFrame = 3) {
  const frames = [frame(jsonLines([header]))]
  for (let at = 0; at < rows.length; at += perFrame) frames.push(frame(jsonLines(rows.slice(at, at + perFrame))))
  return Buffer.concat(frames)
}

/** A session's log, built event by event. */
export class LogBuilder {
  #seq = 0
  #turn = 0
  #step = 0

  constructor({ id, cwd, version = 0, ...header }) {
    this.version = version
    this.rows = [{ type: 'session', version, id, createdAt: START, cwd, delegationDepth: 0, ...header }]
  }

  /** Adds any event, and gives its sequence number. */
  event(type, data, rest) {
    this.rows.push({ type, seq: this.#seq, time: START + this.#seq, data, ...rest })
    return this.#seq++
  }

  get #place() {
    return { turn: this.#turn, step: this.#step }
  }

  #message(role, content, source) {
    return { role, content, source, id: `message-${this.#seq}` }
  }

  title(title) {
    this.event('session/title', { title, messageSeqs: [], source: { kind: 'user' } })
    return this
  }

  /** Starts a turn with what the person typed, and the context that the host adds. */
  ask(text) {
    const message = this.#message('user', blocks(text), { kind: 'user' })
    const source = this.version < 4 ? { kind: 'plugin', plugin: 'time-context' } : { kind: 'runtime-context' }
    this.event('agent/inbox/spliced', { target: 'next-turn', start: 0, inserted: [message] })
    this.event('turn/start', { turn: ++this.#turn })
    this.event('agent/inbox/spliced', { target: 'next-turn', start: 0, removedCount: 1, inserted: [] })
    this.#step = 1
    this.event('step/start', this.#place)
    this.event('user/message', message, APPEND)
    this.event('user/message', this.#message('user', blocks('INJECTED context'), source), APPEND)
    return this
  }

  /** Streams `text` in pieces: as packed rows up to v1, and otherwise as the list that is returned. */
  stream(text) {
    const pieces = text.match(/[^]{1,4}/gu) ?? []
    const runs = []
    for (let at = 0; at < pieces.length; at += 10) {
      const texts = pieces.slice(at, at + 10)
      const run = { index: 0, dt: texts.slice(1).map((piece) => piece.codePointAt(0) % 40), texts }
      if (this.version >= 2) runs.push({ type: 'text-chunks', time0: START + at, ...run })
      else {
        const data = { ...this.#place, ...run }
        this.rows.push({ type: 'text-chunks', seq0: this.#seq, time0: START + this.#seq, data })
        this.#seq += texts.length
      }
    }
    return runs
  }

  #assistant(text, more = []) {
    const stream = this.stream(text)
    const content = [{ type: 'reasoning', text: 'REASONING' }, ...(text ? blocks(text) : []), ...more]
    const old = this.version < 2
    for (const [index, block] of old ? content.entries() : []) {
      this.event('assistant/chunk', { ...this.#place, chunk: { type: 'block-end', index, block } })
    }
    const message = this.#message('assistant', content, { kind: 'model', provider: 'test', model: 'test' })
    this.event('assistant/message', { ...this.#place, message, stream: old ? undefined : stream }, APPEND)
  }

  /** One step in which the model calls a tool. */
  call(name, args, result, { isError = false, text = '' } = {}) {
    const [callId, content, json] = [`call-${this.#seq}`, blocks(result), JSON.stringify(args)]
    this.#assistant(text, [{ type: 'tool-call', id: callId, name, arguments: json }])
    const called = this.event('tool/call', { ...this.#place, callId, name, arguments: json })
    const source = { kind: 'tool', callId }
    const message =
      this.version < 4
        ? this.#message('user', [{ type: 'tool-result', toolCallId: callId, content, isError }], source)
        : { ...this.#message('tool', content, source), toolCallId: callId, isError }
    this.event('tool/result', { ...this.#place, message }, { sourceEventSeqs: [called], ...APPEND })
    this.event('step/end', this.#place)
    this.#step++
    this.event('step/start', this.#place)
    return this
  }

  /** Ends the turn with the model's answer. */
  answer(text) {
    this.#assistant(text)
    this.event('step/end', this.#place)
    this.event('turn/end', { turn: this.#turn, reason: { kind: 'completed' } })
    return this
  }

  /** Makes this the log of a fork, which inherits all that it holds so far. */
  fork(id) {
    const seed = this.version < 2 ? { seedLength: this.#seq } : { isSeeded: true }
    this.rows[0] = { ...this.rows[0], id, parentSession: this.rows[0].id, ...seed }
    this.event('session/end-seed', this.version < 2 ? {} : { inherited: true })
    return this
  }

  /** Writes the log under a sessions folder, and gives its path. */
  save(folder, { plain = false, perFrame } = {}) {
    const name = `session${this.version ? `.v${this.version}` : ''}.jsonl${plain ? '' : '.zstd'}`
    const path = join('--workspace--', this.rows[0].id, name)
    writeFiles(folder, { [path]: plain ? jsonLines(this.rows) : compress(this.rows, perFrame) })
    return join(folder, path)
  }
}
