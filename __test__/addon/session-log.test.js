import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, describe, expect, test } from '@jest/globals'
import { readSessionLog } from '../../index.js'
import { makeScratch } from '../support/scratch.js'
import { frame, jsonLines, LogBuilder } from '../support/session-logs.js'

const scratch = makeScratch()
afterAll(scratch.remove)

let sessions = 0
const start = (version = 0) => new LogBuilder({ id: `session-${++sessions}`, cwd: '/work', version })
const read = (log, options) => readSessionLog(log.save(scratch.root, options))
const texts = ({ messages }) => messages.map(({ text }) => text)

function readBytes(bytes) {
  const path = join(scratch.root, `log-${++sessions}`)
  writeFileSync(path, bytes)
  return readSessionLog(path)
}

const portTalk = (version) =>
  start(version)
    .ask('端口是多少？ 😀')
    .title('First title')
    .call('bash', { command: 'ss -l' }, 'LISTEN 8731\n', { text: 'Let me look.' })
    .call('read', { path: 'x' }, 'not found', { isError: true })
    .answer('端口是 8731。')
    .title('端口 Port')

describe.each([0, 1, 2, 3, 4])('format v%i', (version) => {
  test.each([false, true])('gives each message once, and no injected context (plain: %s)', async (plain) => {
    const log = await read(portTalk(version), { plain })
    expect(log).toMatchObject({ cwd: '/work', title: '端口 Port', version, torn: false, unfinished: [], warnings: [] })
    expect(log.messages).toEqual([
      { role: 'user', text: '端口是多少？ 😀' },
      { role: 'assistant', text: 'Let me look.' },
      { role: 'tool', text: 'LISTEN 8731\n', tool: 'bash', arguments: '{"command":"ss -l"}' },
      { role: 'tool', text: 'not found', tool: 'read', arguments: '{"path":"x"}', failed: true },
      { role: 'assistant', text: '端口是 8731。' },
    ])
  })

  test('counts the messages that a fork inherits', async () => {
    const parent = start(version).ask('one').answer('two')
    const { id } = parent.rows[0]
    const log = await read(parent.fork('session-fork').ask('three').answer('four'))
    expect(log).toMatchObject({ id: 'session-fork', parent: id, inherited: 2 })
    expect(texts(log)).toEqual(['one', 'two', 'three', 'four'])
  })

  test('keeps an answer that broke off apart from the messages', async () => {
    const builder = start(version).ask('question')
    const stream = builder.stream('half an answer 一半')
    if (version >= 2) builder.event('assistant/attempt', { turn: 1, step: 1, stream })
    const log = await read(builder)
    expect([texts(log), log.unfinished]).toEqual([['question'], ['half an answer 一半']])
  })
})

test('compaction leaves the original messages and adds none', async () => {
  const builder = start().ask('question').call('read', {}, 'long output').answer('answer')
  const replace = { surfaceOp: { op: 'replace', start: 4, end: 9 } }
  builder.event('user/message', { content: [{ type: 'text', text: 'summary' }], source: { kind: 'user' } }, replace)
  builder.event('tool/result', builder.rows.find(({ type }) => type === 'tool/result').data, replace)
  expect(texts(await read(builder))).toEqual(['question', 'long output', 'answer'])
})

test('the earliest shapes, attached files, foreign blocks and half a surrogate pair are read', async () => {
  const builder = start()
  const say = (text) => [{ type: 'text', text }]
  const file = { type: 'file', attachment: { name: 'a.txt' } }
  builder.event('user/message', { content: [file, { type: 'plugin:x', text: 5, content: null }, ...say('a\ud83db')] })
  builder.event('steering/message', { turn: 1, content: say('steer'), source: { kind: 'user' } })
  builder.event('assistant/message', { turn: 1, content: say('bare') })
  builder.event('tool/result', { callId: 'c', content: say('result'), isError: false })
  builder.event('other/event', 7)
  const log = await read(builder)
  expect(texts(log)).toEqual(['a\uFFFDb', 'steer', 'bare', 'result'])
  expect([log.messages[0].files, log.warnings]).toEqual([['a.txt'], []])
})

test('a log that an editor saved reads the same', async () => {
  const { rows } = portTalk(3)
  const reordered = rows.map(({ type, ...rest }) => JSON.stringify({ ...rest, type }))
  const [clean, edited] = await Promise.all([readBytes(jsonLines(rows)), readBytes(`\uFEFF${reordered.join('\r\n')}`)])
  expect(edited).toEqual(clean)
})

test('a later format, and a row that is no JSON, are read with a warning', async () => {
  const lines = jsonLines(portTalk(5).rows).replace('\n', '\nnot JSON\n')
  const log = await readBytes(lines)
  expect(log.messages).toHaveLength(5)
  expect(log.warnings).toEqual([expect.stringContaining('format 5'), expect.stringContaining('unreadable: 1')])
})

test.each([false, true])('a torn tail loses only the last rows (plain: %s)', async (plain) => {
  const whole = readFileSync(portTalk(0).save(scratch.root, { plain }))
  const log = await readBytes(whole.subarray(0, -9))
  expect([log.torn, log.messages.length]).toEqual([true, 5])
})

test('what is no log, or is corrupt, is refused with a code', async () => {
  const corrupt = readFileSync(portTalk(0).save(scratch.root))
  corrupt[corrupt.length - 1] ^= 1
  for (const bytes of ['', 'hello\n', '{"type":"turn/start"}\n', frame('{"type":"session"').subarray(0, 9), corrupt]) {
    await expect(readBytes(bytes)).rejects.toMatchObject({ code: 'DAMAGED' })
  }
  await expect(readSessionLog(join(scratch.root, 'absent'))).rejects.toMatchObject({ code: 'NOT_FOUND' })
})

test('an endless row is refused', async () => {
  const megabyte = frame('x'.repeat(1 << 20))
  const bytes = Buffer.concat([frame(jsonLines(start().rows)), ...Array(130).fill(megabyte)])
  await expect(readBytes(bytes)).rejects.toMatchObject({ code: 'TOO_LARGE' })
})
