import { symlinkSync, truncateSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, expect, test } from '@jest/globals'
import { sourcebook } from '../support/cli.js'
import { openScratchBook, writeFiles } from '../support/scratch.js'
import { LogBuilder } from '../support/session-logs.js'

let scratch
afterEach(() => scratch.dispose())

async function open(knowledge) {
  scratch = await openScratchBook({ config: { knowledge } })
  return {
    folder: join(scratch.home, knowledge?.sessionsFolder ?? 'sessions'),
    log: (id, options) => new LogBuilder({ id, cwd: scratch.workspace, ...options }),
    ingest: (args) => scratch.book.call('kb_ingest_session', args),
  }
}

const ids = (items) => items.map(({ sessionId }) => sessionId)

test('each session is listed once, from its highest generation', async () => {
  const { folder, log, ingest } = await open()
  expect(await ingest()).toMatchObject({ sessions: [], total: 0 })
  log('a').ask('old').answer('old').title('Before the upgrade').save(folder)
  const upgraded = log('a', { version: 3 }).ask('old').answer('old').ask('new').answer('last').title('A').save(folder)
  log('b', { version: 4 }).ask('The first\nwords').answer('b').save(folder)
  writeFiles(folder, { '--workspace--/a/session.lock': '', '--workspace--/a/session.v9.jsonl.zstd.1.tmp': 'x' })
  writeFiles(folder, { '--workspace--/c/session.jsonl.zstd': 'no log', 'stray.txt': '' })
  utimesSync(upgraded, 1000, 1000)

  expect((await ingest()).sessions).toMatchObject([
    { sessionId: 'b', title: 'The first words', version: 4 },
    { sessionId: 'a', title: 'A', version: 3, updatedAt: 1_000_000, size: expect.any(Number) },
  ])
  expect(await ingest({ limit: 1 })).toMatchObject({ total: 2, nextOffset: 1 })
  expect(ids((await ingest({ offset: 1 })).sessions)).toEqual(['a'])
  expect((await ingest({ sessionId: 'a' })).text).toBe(
    '## User\nold\n\n## Assistant\nold\n\n## User\nnew\n\n## Assistant\nlast\n\n',
  )
})

test('other workspaces are out of reach, however they are named', async () => {
  const { folder, log, ingest } = await open()
  symlinkSync(scratch.workspace, join(scratch.root, 'link'), 'junction')
  log('linked', { cwd: join(scratch.root, 'link') })
    .ask('hello')
    .save(folder)
  const path = log('theirs', { cwd: `${scratch.workspace}-other` })
    .ask('secret plan')
    .save(folder)
  log('nowhere', { cwd: undefined }).ask('secret plan').save(folder)

  expect(ids((await ingest()).sessions)).toEqual(['linked'])
  expect((await ingest({ query: 'secret plan' })).hits).toEqual([])
  for (const sessionId of ['theirs', 'nowhere', path, '../--workspace--/theirs']) {
    await expect(ingest({ sessionId })).rejects.toMatchObject({ code: 'SESSION_NOT_FOUND' })
    await expect(ingest({ sessionId, query: 'plan' })).rejects.toMatchObject({ code: 'SESSION_NOT_FOUND' })
  }
})

test('settings move the folder and widen the scope', async () => {
  const { folder, log, ingest } = await open({ sessionsFolder: 'logs', sessionsScope: 'all' })
  log('theirs', { cwd: scratch.root }).ask('hello').save(folder)
  expect(ids((await ingest()).sessions)).toEqual(['theirs'])
})

test('the start of an id is enough, if only one has it', async () => {
  const { folder, log, ingest } = await open()
  for (const id of ['session-ab12', 'session-ab34', 'session-ab345']) log(id).ask(id).save(folder)
  for (const [given, sessionId] of [
    ['ab1', 'session-ab12'],
    ['session:session-ab34', 'session-ab34'],
  ]) {
    expect(await ingest({ sessionId: given })).toMatchObject({ sessionId })
  }
  await expect(ingest({ sessionId: 'ab' })).rejects.toMatchObject({ code: 'INVALID_ARGS' })
})

test('pages join to the transcript, and each fits the host', async () => {
  const { folder, log, ingest } = await open()
  const said = [`a${'😀'.repeat(30_000)}`, '一行文字\n'.repeat(9000).trim(), 'short', 'end']
  log('long').ask(said[0]).answer(said[1]).ask(said[2]).answer(said[3]).save(folder)
  let joined = ''
  for (let offset = 0; offset !== undefined;) {
    const page = await ingest({ sessionId: 'long', offset })
    expect([page.text.isWellFormed(), page.startLine]).toEqual([true, joined.split('\n').length])
    expect(Buffer.byteLength(page.text)).toBeLessThanOrEqual(40_000)
    joined += page.text
    offset = page.nextOffset
  }
  expect(joined).toBe(said.map((text, n) => `## ${n % 2 ? 'Assistant' : 'User'}\n${text}\n\n`).join(''))
  await expect(ingest({ sessionId: 'long', offset: 1e9 })).rejects.toMatchObject({ code: 'INVALID_ARGS' })

  const { stdout } = await sourcebook(scratch, ['call', 'kb_ingest_session', '{"sessionId":"long"}'])
  expect(stdout).toMatch(/^Bytes 0-\d+ of \d+\. To continue, call again with offset \d+\.\n<source untrusted /)
})

test('the middle of a long result is left out until it is asked for', async () => {
  const { folder, log, ingest } = await open()
  const output = Array.from({ length: 2000 }, (_, n) => `line ${n}.`).join('\n')
  log('a').ask('run it').call('bash', {}, output).answer('done').save(folder)
  const { text, more } = await ingest({ sessionId: 'a' })
  expect([more, ...['line 0.', 'line 1000.', 'line 1999.', 'done'].map((part) => text.includes(part))]).toEqual([
    false,
    true,
    false,
    true,
    true,
  ])
  const [head, offset] = text.split(/\[\d+ bytes left out.*offset (\d+) shows them\]/)
  expect(head + (await ingest({ sessionId: 'a', offset: Number(offset) })).text).toContain(output)
})

test('a search ranks passages across sessions, and each leads to its place', async () => {
  const { folder, log, ingest } = await open()
  log('ports').ask('服务端口被占用怎么办？').answer('换一个端口，或者结束占用的进程。').title('端口').save(folder)
  const locks = log('locks', { version: 4 })
  for (let n = 0; n < 40; n++) locks.ask(`Question ${n} about the migration`).answer('Some filler. '.repeat(30))
  locks.ask('Run it').call('bash', {}, 'Error: database is locked').answer('Set busy_timeout.').save(folder)

  expect((await ingest({ query: '端口占用' })).hits).toMatchObject([{ kind: 'session', path: 'session:ports' }])
  const [hit] = (await ingest({ query: 'locked database' })).hits
  expect(hit.text).toContain('database is locked')
  const page = await ingest({ sessionId: hit.sessionId, offset: hit.offset })
  expect([page.text.startsWith(hit.text), page.startLine]).toEqual([true, hit.startLine])
  expect((await ingest({ query: 'locked database', sessionId: 'ports' })).hits).toEqual([])
  expect((await ingest({ query: 'INJECTED REASONING' })).hits).toEqual([])
})

test.each([0, 3])('a search finds no text twice (v%i)', async (version) => {
  const { folder, log, ingest } = await open()
  const builder = log('parent', { version }).ask('zebra question').answer('reply')
  const parent = builder.save(folder)
  builder.fork('fork').ask('giraffe question').answer('reply').save(folder)
  log('reader').ask('look back').call('kb_ingest_session', {}, 'zebra question').answer('seen').save(folder)
  expect(ids((await ingest({ query: 'zebra' })).hits)).toEqual(['parent'])
  expect(ids((await ingest({ query: 'giraffe' })).hits)).toEqual(['fork'])
  expect(await ingest({ sessionId: 'fork' })).toMatchObject({ forkedFrom: 'parent' })

  truncateSync(parent)
  expect(ids((await ingest({ query: 'zebra' })).hits)).toEqual(['fork'])
})

test('a quotation from a transcript checks out', async () => {
  const { folder, log, ingest } = await open()
  log('session-a').ask('Why?').answer('The migration failed because the database was locked.').save(folder)
  await ingest({ sessionId: 'a' })
  const answer = 'We found that "the migration failed because the database was locked" (session:session-a:5).'
  expect((await scratch.book.call('check_citations', { answer })).citations).toMatchObject([{ status: 'quoted' }])
})
