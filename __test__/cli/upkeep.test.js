import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { afterEach, beforeEach, describe, expect, test } from '@jest/globals'
import { sourcebook } from '../support/cli.js'
import { callInNode } from '../support/node.js'
import { makeScratch, openScratchBook, writeFiles } from '../support/scratch.js'
import { jsonLines } from '../support/session-logs.js'

let here
let there
beforeEach(async () => {
  here = await openScratchBook({ files: { 'notes.md': '服务端口是 8731。' } })
  there = makeScratch()
})
afterEach(() => here.dispose().then(there.remove))

async function run(place, ...args) {
  const { code, stdout } = await sourcebook(place, ['--json', ...args])
  const value = JSON.parse(stdout)
  return { ...value, exit: code, code: value.error?.code }
}

const call = (place, tool, args = {}) => run(place, 'call', tool, JSON.stringify(args))
const exported = async (place) => (await sourcebook(place, ['export'])).stdout
const statuses = ({ checks }) => Object.fromEntries(checks.map(({ name, status }) => [name, status]))
const lesson = { title: '端口冲突', problem: 'EADDRINUSE', solution: '换端口', tags: ['网络'], source: 'a talk' }
const clip = {
  kind: 'web',
  url: 'https://docs.example/guide',
  title: '指南',
  savedAt: 1_700_000_000_000,
  format: 'pdf',
  pageUnit: 'page',
  pages: [1, 2].map((page) => ({ page, startLine: page })),
  text: 'First page.\nThe zebra is on the second. 😀',
}

/** Uploads a file, and gives the path of its bytes under `home`. */
async function upload({ home, workspace }) {
  await callInNode('stress/workload.js', 'uploadText', [{ home, workspace }, 'session', 'a.txt', 'attached text'])
  const objects = readdirSync(join(home, 'sourcebook/objects'), { recursive: true })
  return join(
    'sourcebook/objects',
    objects.find((name) => name.length > 64),
  )
}

describe('backup and restore', () => {
  test('a backup of an open store restores all of it, and replaces a store only when told to', async () => {
    await here.book.call('kb_add', { path: 'notes.md' })
    await here.book.call('kb_remember', lesson)
    const object = await upload(here)
    const backup = join(here.root, 'backups', '备份 1')
    expect(await run(here, 'backup', backup)).toMatchObject({ exit: 0, path: backup, attachments: 1, problems: [] })
    expect(readdirSync(backup).toSorted()).toEqual(['activity.sqlite', 'objects', 'sourcebook.sqlite'])

    expect(await run(there, 'restore', backup)).toMatchObject({ exit: 0, attachments: 1 })
    expect(readdirSync(there.home)).toEqual(['sourcebook'])
    expect((await call(there, 'kb_search', { query: '端口' })).hits).toHaveLength(2)
    expect(readFileSync(join(there.home, object), 'utf8')).toBe('attached text')

    await call(there, 'kb_remember', { ...lesson, title: 'later' })
    expect(await run(there, 'restore', backup)).toMatchObject({ exit: 3, code: 'ALREADY_EXISTS' })
    const { replaced } = await run(there, 'restore', '--replace', backup)
    expect(await exported(there)).toBe(await exported(here))
    expect(await run(there, 'restore', '--replace', replaced)).toMatchObject({ exit: 0 })
    expect(await exported(there)).toContain('later')
    expect(await run(here, 'restore', '--replace', backup)).toMatchObject({ code: 'IN_USE' })
  })

  test('a backup overwrites nothing, and says what was already lost', async () => {
    expect(await run(there, 'backup', 'out')).toMatchObject({ code: 'NOT_FOUND' })
    rmSync(join(here.home, await upload(here)))
    expect(await run(here, 'backup', 'notes.md')).toMatchObject({ code: 'ALREADY_EXISTS' })
    const report = await run(here, 'backup', '.')
    expect(report).toMatchObject({ exit: 1, problems: [expect.stringContaining('missing')] })
    expect(report.path).toContain(join(here.workspace, 'sourcebook-2'))
  })

  test.each([0, 5000])('a backup cut to %i bytes is refused, and the store stays', async (length) => {
    await call(there, 'kb_remember', lesson)
    const { path } = await run(there, 'backup', 'out')
    truncateSync(join(path, 'sourcebook.sqlite'), length)
    expect(await run(there, 'restore', '--replace', path)).toMatchObject({ code: 'STORE_DAMAGED' })
    expect([readdirSync(there.home), await exported(there)]).toEqual([
      ['sourcebook'],
      expect.stringContaining('换端口'),
    ])
  })
})

describe('export and import', () => {
  const importText = (place, content) => {
    writeFiles(place.workspace, { 'in.jsonl': content })
    return run(place, 'import', 'in.jsonl')
  }

  test('experiences with their history, and clips with their pages, arrive unchanged', async () => {
    await here.book.call('kb_add', { path: 'notes.md' })
    await here.book.call('kb_remember', lesson)
    await here.book.call('kb_remember', { ...lesson, solution: '结束进程' })
    await importText(here, jsonLines([clip]))
    const file = join(here.root, 'out.jsonl')
    expect(await run(here, 'export', file)).toMatchObject({ exit: 0, experiences: 1, clips: 1 })
    expect(readFileSync(file, 'utf8').trimEnd().split('\n').map(JSON.parse)).toMatchObject([
      { kind: 'experience', ...lesson, solution: '结束进程', earlier: [{ solution: '换端口' }] },
      clip,
    ])

    expect(await run(there, 'import', file)).toMatchObject({ exit: 0, added: 2 })
    expect(await run(there, 'import', file)).toMatchObject({ exit: 0, added: 0, updated: 0, unchanged: 2 })
    expect(await exported(there)).toBe(readFileSync(file, 'utf8'))
    expect((await call(there, 'kb_search', { query: 'zebra' })).hits).toMatchObject([{ kind: 'web', page: 2 }])
    expect(await run(here, 'export', file)).toMatchObject({ exit: 0 })
    expect(await run(here, 'export', 'notes.md')).toMatchObject({ code: 'ALREADY_EXISTS' })
  })

  test('an older copy displaces nothing', async () => {
    await call(there, 'kb_remember', lesson)
    const older = [
      clip,
      { ...clip, savedAt: 1, text: 'old\npage' },
      { kind: 'experience', ...lesson, solution: 'old', savedAt: 1 },
    ]
    expect(await importText(there, jsonLines(older))).toMatchObject({ added: 1, updated: 1, unchanged: 1 })
    expect(await importText(there, jsonLines([older[1]]))).toMatchObject({ unchanged: 1 })
    const items = (await exported(there)).trimEnd().split('\n').map(JSON.parse)
    expect(items).toMatchObject([{ solution: '换端口', earlier: [{ solution: 'old' }] }, clip])
  })

  test('a file that PowerShell or an editor saved reads the same', async () => {
    const text = `\uFEFF${JSON.stringify(clip)}\r\n\r\n`
    expect(await importText(there, Buffer.from(text, 'utf16le'))).toMatchObject({ added: 1 })
    expect(await importText(there, text)).toMatchObject({ unchanged: 1, failed: [] })
    expect(JSON.parse(await exported(there))).toEqual(clip)
  })

  test('each bad line is named, and the good ones arrive', async () => {
    const bad = [
      { ...clip, url: 'javascript:alert(1)' },
      { ...clip, pages: [{ page: 1, startLine: 9 }] },
      { ...clip, text: ' ' },
      { kind: 'experience', ...lesson, title: '' },
      { kind: 'doc' },
    ]
    const report = await importText(there, `${jsonLines([clip, ...bad])}{"kind":`)
    expect(report).toMatchObject({ exit: 1, added: 1 })
    expect(report.failed.map((line) => line.split(':')[0])).toEqual([2, 3, 4, 5, 6, 7].map((n) => `line ${n}`))
    expect(await importText(there, 'just words')).toMatchObject({ exit: 3, code: 'UNSUPPORTED_FORMAT' })
  })
})

describe("import from dsh-knowledge's database", () => {
  function database(sql) {
    const folder = join(there.home, 'knowledge')
    mkdirSync(folder, { recursive: true })
    const connection = new DatabaseSync(join(folder, 'kb.sqlite'))
    connection.exec(`PRAGMA journal_mode = WAL; ${sql}`)
    return {
      connection,
      files: () => readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), 'hex')]),
    }
  }

  test('columns are read by name, unwritten changes included, and its files stay as they are', async () => {
    const { connection, files } = database(`
      CREATE TABLE experiences (id INTEGER PRIMARY KEY, Source, tags, solution, problem, title, created_at);
      INSERT INTO experiences VALUES
        (1, 's', '["a","b"]', 'first', 'p', '同名', 1700000000),
        (2, NULL, 'a， c', 'second', NULL, '同名', '2024-01-02 03:04:05'),
        (3, NULL, NULL, 'other', 'p', 404, 1710000000000)`)
    const before = process.platform !== 'win32' && files()
    expect(await run(there, 'import')).toMatchObject({ exit: 0, added: 2, updated: 1 })
    expect(before && files()).toEqual(before)
    connection.close()
    expect(await run(there, 'import')).toMatchObject({ unchanged: 3 })
    expect(files().map(([name]) => name)).toEqual(['kb.sqlite'])
    expect((await exported(there)).trimEnd().split('\n').map(JSON.parse)).toMatchObject([
      {
        title: '同名',
        solution: 'second',
        tags: ['a', 'c'],
        savedAt: Date.UTC(2024, 0, 2, 3, 4, 5),
        earlier: [{ solution: 'first', tags: ['a', 'b'], source: 's', savedAt: 1_700_000_000_000 }],
      },
      { title: '404', tags: [], savedAt: 1_710_000_000_000 },
    ])
  })

  test.each([
    ['CREATE TABLE experiences (title, problem, fix, tags, source)', 'lacks solution and has title, problem, fix'],
    ['CREATE TABLE notes (title)', 'no `experiences` table'],
  ])('another layout is refused: %s', async (sql, reason) => {
    database(sql).connection.close()
    expect((await run(there, 'import')).error).toEqual({
      code: 'UNSUPPORTED_FORMAT',
      message: expect.stringContaining(reason),
    })
  })
})

describe('doctor', () => {
  test('a new home is well, stays empty, and lacks only a key', async () => {
    const report = await run(there, 'doctor')
    expect(report).toMatchObject({ exit: 0, ok: true })
    expect(report.checks.filter(({ status }) => status !== 'ok')).toMatchObject([{ name: 'search', status: 'warning' }])
    expect(existsSync(there.home)).toBe(false)
  })

  test('the back end and the proxy are shown without their secrets', async () => {
    const env = { DEEPSEEK_API_KEY: 'secret-key', HTTPS_PROXY: 'http://user:secret@127.0.0.1:9' }
    const { code, stdout } = await sourcebook(there, ['doctor'], { env })
    expect([code, stdout.includes('secret')]).toEqual([0, false])
    expect(stdout).toMatch(/ok +search +deepseek back end at https:.*\nok +proxy +http:\/\/127\.0\.0\.1:9/)
    const broken = await sourcebook(there, ['doctor'], { env: { HTTPS_PROXY: 'ftp://[' } })
    expect([broken.code, broken.stdout]).toEqual([1, expect.stringMatching(/failed +proxy/)])
  })

  test('a damaged attachment and a damaged index are found, and the index is rebuilt', async () => {
    await here.book.call('kb_add', { path: 'notes.md' })
    await here.book.close()
    writeFileSync(join(here.home, await upload(here)), 'other bytes!!')
    const connection = new DatabaseSync(join(here.home, 'sourcebook/sourcebook.sqlite'))
    connection.exec('DELETE FROM placements')
    connection.close()
    const report = await run(here, 'doctor')
    expect([report.exit, statuses(report)]).toMatchObject([
      1,
      { index: 'failed', attachments: 'failed', activity: 'ok' },
    ])
    expect(statuses(await run(here, 'doctor', '--rebuild-index'))).toMatchObject({ rebuild: 'ok', index: 'ok' })
    expect((await call(here, 'kb_search', { query: '端口' })).hits).toHaveLength(1)
  })
})
