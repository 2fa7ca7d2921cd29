// Poisons a log that the real host wrote, repairs it, and has the pinned host and a later one judge the result.
import { cpSync, globSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { afterAll, beforeAll, expect, test } from '@jest/globals'
import { sourcebook } from '../support/cli.js'
import { startHost } from '../support/host.js'
import { callInNode } from '../support/node.js'
import { until, writeFiles } from '../support/scratch.js'
import { compress, rowsOf } from '../support/session-logs.js'

let host
let id
let path
let healthy

const pluginRow = ({ seq, time }) => ({
  type: 'filefix/files',
  seq,
  time,
  data: { messageId: 'm', files: [] },
  ignorable: true,
})
const systemNotice = (row) => ({
  ...row,
  data: { ...row.data, role: 'system', source: { kind: 'plugin', plugin: 'dsh-upload-ux' } },
})

/** The plugin's row stands where the host's next event would have been, so each poison replaces one row. */
const POISONS = {
  notice: [({ type, data }) => type === 'user/message' && data.source.kind !== 'user', systemNotice],
  chunk: [({ type }) => type === 'assistant/chunk', pluginRow],
  title: [({ type }) => type === 'session/title', pluginRow],
  result: [({ type }) => type === 'tool/result', pluginRow],
}

function poisoned(...names) {
  const rows = [...healthy]
  for (const [isTarget, spoil] of names.map((name) => POISONS[name])) {
    const at = rows.findIndex(isTarget)
    rows[at] = spoil(rows[at])
  }
  return compress(rows)
}

async function repair(place, ...flags) {
  const { code, stdout } = await sourcebook(place, ['--json', 'sessions', 'repair', ...flags])
  return { code, ...JSON.parse(stdout) }
}

beforeAll(async () => {
  host = await startHost({ files: { 'port.txt': 'The port is 8731.' } })
  id = await host.newSession()
  await host.callTool(id, 'read', { file_path: 'port.txt' })
  await host.turn(id, 'Thanks.', [{ text: 'You are welcome. '.repeat(20) }])
  await host.stop()
  path = join(host.home, globSync(`sessions/*/${id}/session.jsonl.zstd`, { cwd: host.home })[0])
  healthy = rowsOf(readFileSync(path))
})
afterAll(() => host?.dispose())

test('a healthy log is not touched', async () => {
  const before = statSync(path)
  expect(await repair(host, '--write')).toMatchObject({ code: 0, checked: 1, logs: [] })
  expect([statSync(path).ino, statSync(path).mtimeMs]).toEqual([before.ino, before.mtimeMs])
})

test('both hosts accept each repaired log, which one of them refused', async () => {
  const folders = []
  for (const name of Object.keys(POISONS)) {
    const home = join(host.root, name)
    const log = join(home, relative(host.home, path))
    writeFiles(home, { [relative(home, log)]: poisoned(name) })
    utimesSync(log, 1000, 1000)
    cpSync(join(home, 'sessions'), join(home, 'before'), { recursive: true })
    expect((await repair({ ...host, home }, '--write')).logs).toMatchObject([{ status: 'repaired' }])
    expect(rowsOf(readFileSync(log)).map(({ seq }) => seq)).toEqual(healthy.map(({ seq }) => seq))
    folders.push(join(home, 'before'), join(home, 'sessions'))
  }
  const refused = { upgrade: expect.any(String) }
  expect(await callInNode('support/stored-sessions.js', 'refusals', [folders, id])).toEqual([
    { ...refused, load: expect.stringContaining('role') },
    {},
    refused,
    {},
    refused,
    {},
    refused,
    {},
  ])
})

test('a repair reports first, waits for the host to stop, keeps a backup, and the session goes on', async () => {
  const bytes = poisoned('notice', 'chunk')
  writeFileSync(path, bytes)
  const found = { path, sessionId: id, systemNotices: 1, pluginRows: 1 }
  expect(await repair(host)).toMatchObject({ code: 0, logs: [{ ...found, status: 'poisoned' }] })

  // Once with Sourcebook's mark, and once with only the process to go by.
  for (const rows of [[], [{ id: 'sourcebook', disabled: true }]]) {
    host.patch(rows)
    await host.start()
    expect(await repair(host, '--write')).toMatchObject({ code: 1, logs: [{ status: 'in_use' }] })
    await host.stop('SIGKILL')
  }
  expect([readdirSync(dirname(path)), readFileSync(path).equals(bytes)]).toEqual([['session.jsonl.zstd'], true])

  const { code, logs } = await repair(host, '--write')
  expect([code, logs]).toMatchObject([0, [{ ...found, status: 'repaired' }]])
  expect(readFileSync(logs[0].backup).equals(bytes)).toBe(true)
  expect((await repair(host, '--write')).logs).toEqual([])

  host.patch([])
  await host.start()
  const { messages } = await host.turn(id, 'And now?')
  expect(JSON.stringify(messages)).toContain('The port is 8731.')

  const other = await host.newSession()
  await until('the log', async () => (await host.callTool(other, 'kb_ingest_session', {})).includes('this session'))
  expect(await host.callTool(other, 'kb_ingest_session', { sessionId: id })).toContain('## User\nThanks.')
  expect(await host.callTool(other, 'kb_ingest_session', { query: 'port 8731' })).toContain(`session:${id}:`)
})
