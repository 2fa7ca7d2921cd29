// Past sessions: decoding beside node:zlib with JSON.parse, memory, and each way of reaching the tool.
//
// Logs are made from the manuals' text, in the shape and frame sizes that the hosts write. Both decoders read the
// same file and must give the same messages. Times are medians of five runs taken in turns. Memory is the rise in a
// fresh process's peak while it pages to the end of a transcript.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { appendFileSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { sourcebook } from '../__test__/support/cli.js'
import { startHost } from '../__test__/support/host.js'
import { makeScratch } from '../__test__/support/scratch.js'
import { compress, framesOf, jsonLines, LogBuilder } from '../__test__/support/session-logs.js'
import { readSessionLog } from '../index.js'
import { openSourcebook } from '../lib/api.js'
import { dataFolder, longestStall, race, table } from './measure.js'

const manuals = readFileSync(join(dataFolder(), 'manuals/zh-manuals.tar.gz'))
const prose = execFileSync('tar', ['-xzOf', '-'], { input: manuals, encoding: 'utf8', maxBuffer: 1 << 28 })
let cursor = 0

function take(characters) {
  cursor = cursor + characters > prose.length ? characters : cursor + characters
  return `${prose.slice(cursor - characters, cursor).toWellFormed()}.`
}

/** Turns of three tool calls and an answer. `result` is the length of a tool's result. */
function conversation(header, turns, result = 2000) {
  const log = new LogBuilder(header)
  for (let turn = 0; turn < turns; turn++) {
    log.ask(take(200))
    for (let n = 0; n < 3; n++) log.call('read', { file_path: take(20) }, take(result), { text: take(300) })
    log.answer(take(1500))
  }
  return log.title(take(20))
}

function readWithNode(path) {
  const textOf = (content) => content.flatMap((block) => (block.type === 'text' ? block.text : [])).join('\n')
  const messages = []
  for (const text of framesOf(readFileSync(path))) {
    for (const line of text.split('\n')) {
      if (!line) continue
      const { type, data } = JSON.parse(line)
      if (type === 'user/message' && data.source.kind === 'user') messages.push(textOf(data.content))
      else if (type === 'assistant/message') messages.push(textOf(data.message.content))
      else if (type === 'tool/result') messages.push(textOf(data.message.content[0].content ?? data.message.content))
    }
  }
  return messages
}

async function decoding(folder) {
  const rows = []
  for (const [shape, version, turns, result, perFrame] of [
    ['v0, short', 0, 3, 2000, 4],
    ['v0, long', 0, 600, 2000, 4],
    ['v4, long', 4, 600, 2000, 3],
    ['v4, mostly tool output', 4, 200, 30_000, 3],
    ['v4, upgraded: few large frames', 4, 600, 2000, 2000],
  ]) {
    const log = conversation({ id: `log-${rows.length}`, version }, turns, result)
    const path = log.save(folder, { perFrame })
    const ours = (await readSessionLog(path)).messages.map(({ text }) => text)
    assert.ok(isDeepStrictEqual(ours, readWithNode(path)), 'the decoders disagree')
    const ms = await race({ peer: () => readWithNode(path), ours: () => readSessionLog(path) })
    rows.push({
      log: shape,
      'JSON MB': Buffer.byteLength(jsonLines(log.rows)) / 1e6,
      'node:zlib + JSON.parse ms': ms.peer,
      'readSessionLog ms': ms.ours,
      'times as fast': ms.peer / ms.ours,
      target: 3,
      'longest stall ms': await longestStall(() => readSessionLog(path)),
    })
  }
  table('Session decoding', rows)
}

function memory({ home, workspace }) {
  const script = `const { openSourcebook } = await import(process.argv[1])
    const book = await openSourcebook({ home: process.argv[2], workspace: process.argv[3] })
    await book.call('kb_ingest_session', { sessionId: 'warm' })
    const before = process.resourceUsage().maxRSS
    const { total } = await book.call('kb_ingest_session', { sessionId: 'growing' })
    await book.call('kb_ingest_session', { sessionId: 'growing', offset: total - 100 })
    console.log(JSON.stringify([total, process.resourceUsage().maxRSS - before]))
    await book.close()`
  const folder = join(home, 'sessions')
  conversation({ id: 'warm', cwd: workspace }, 1).save(folder)
  const log = conversation({ id: 'growing', cwd: workspace, version: 4 }, 300)
  const [path, more] = [log.save(folder), compress(log.rows.slice(1))]
  const rows = [0, 9, 90].map((copies) => {
    for (let n = 0; n < copies; n++) appendFileSync(path, more)
    const args = ['--input-type=module', '--eval', script, import.meta.resolve('../lib/api.js'), home, workspace]
    const [total, kilobytes] = JSON.parse(execFileSync(process.execPath, args))
    return { 'log MB': statSync(path).size / 1e6, 'transcript MB': total / 1e6, 'peak rise MB': kilobytes / 1e3 }
  })
  table('Memory while paging a transcript (target: constant)', rows)
}

async function interfaces() {
  const host = await startHost()
  const book = await openSourcebook(host)
  const rows = []
  try {
    const session = await host.newSession()
    const idle = (await race({ turn: () => host.callTool(session, 'list_attachments', {}) })).turn
    let made = 0
    for (const sessions of [10, 300]) {
      while (made < sessions) {
        conversation({ id: `past-${made++}-`, cwd: host.workspace }, 10).save(join(host.home, 'sessions'))
      }
      for (const [job, args] of Object.entries({
        list: {},
        page: { sessionId: 'past-1-' },
        search: { query: '配置 port' },
      })) {
        const ms = await race({
          'library ms': () => book.call('kb_ingest_session', args),
          'command line ms': () => sourcebook(host, ['call', 'kb_ingest_session', JSON.stringify(args)]),
          'turn in the host ms': () => host.callTool(session, 'kb_ingest_session', args),
        })
        rows.push({ sessions, job, ...ms, 'turn with a trivial tool ms': idle })
      }
    }
  } finally {
    await book.close()
    await host.dispose()
  }
  table('kb_ingest_session, on sessions of ten turns', rows)
}

const scratch = makeScratch()
try {
  await decoding(scratch.root)
  memory(scratch)
} finally {
  scratch.remove()
}
await interfaces()
