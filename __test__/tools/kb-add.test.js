// kb_add: what goes in, what is passed over, and that the knowledge base never disagrees with the disk.
import { renameSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { afterEach, describe, expect, test } from '@jest/globals'
import { openSourcebook } from '../../lib/api.js'
import { DRAW_PICTURE, drawText, pdf } from '../support/documents.js'
import { openScratchBook, writeFiles } from '../support/scratch.js'

let scratch
afterEach(() => scratch.dispose())

const call = (tool, args, options) => scratch.book.call(tool, args, options)
const add = (path = '.', more) => call('kb_add', { path, ...more })
const hits = async (query) => (await call('kb_search', { query })).hits
const statuses = ({ files }) => Object.fromEntries(files.map(({ path, status }) => [path, status]))

async function imported(files, config) {
  scratch = await openScratchBook({ files, config })
  return add()
}

test('each file is reported, and one bad file fails alone', async () => {
  const result = await imported({
    '.gitignore': 'build/\n*.log\n',
    'a.md': 'alpha',
    'deep/er/b.txt': 'beta',
    'build/out.js': 'built',
    'run.log': 'logged',
    'node_modules/x/index.js': 'dependency',
    '.env': 'TOKEN=1',
    '.env.example': 'TOKEN=',
    'deploy.txt': `-----BEGIN OPENSSH PRIVATE KEY-----\n${'b3Bl'.repeat(20)}\n`,
    'tool.bin': Buffer.from([0x7f, 0x45, 0x4c, 0x46, 2, 1, 1, 0, 0, 0, 0, 0]),
    'torn.pdf': '%PDF-1.7\n1 0 obj',
  })
  expect(statuses(result)).toEqual({
    ...Object.fromEntries(['.gitignore', '.env.example', 'a.md', 'deep/er/b.txt'].map((path) => [path, 'added'])),
    ...Object.fromEntries(
      ['build', 'run.log', 'node_modules', '.env', 'deploy.txt', 'tool.bin'].map((path) => [path, 'skipped']),
    ),
    'torn.pdf': 'failed',
  })
  expect(result).toMatchObject({ added: 4, skipped: 6, failed: 1, updated: 0, unchanged: 0, removed: 0 })
  expect(result.files.filter(({ status, reason }) => status !== 'added' && !reason)).toEqual([])
  expect((await add('.env')).skipped).toBe(1)
})

test('a second import takes only what has changed', async () => {
  await imported({ 'same.md': 'one', 'edited.md': 'two', 'gone.md': 'three' })
  writeFiles(scratch.workspace, { 'edited.md': 'two and more', 'new.md': 'four' })
  rmSync(join(scratch.workspace, 'gone.md'))
  expect(statuses(await add())).toEqual({
    'same.md': 'unchanged',
    'edited.md': 'updated',
    'gone.md': 'removed',
    'new.md': 'added',
  })
  expect(await hits('three')).toEqual([])
})

test('without recursive, folders are left out', async () => {
  scratch = await openScratchBook({ files: { 'top.md': 'a', 'sub/low.md': 'b' } })
  expect(statuses(await add('.', { recursive: false }))).toEqual({ 'top.md': 'added' })
})

test('nothing outside the workspace gets in', async () => {
  await imported({ 'a.md': 'alpha' })
  writeFiles(scratch.root, { 'outside/secret.md': 'pineapple' })
  symlinkSync(join(scratch.root, 'outside'), join(scratch.workspace, 'link'), 'junction')
  for (const path of ['../outside', join(scratch.root, 'outside/secret.md'), 'link', 'link/secret.md']) {
    await expect(add(path)).rejects.toMatchObject({ code: 'INVALID_PATH' })
    await expect(call('kb_read', { path })).rejects.toMatchObject({ code: 'NOT_FOUND' })
  }
  expect(statuses(await add()).link).toBe('skipped')
  expect(await hits('pineapple')).toEqual([])
  await expect(add('absent.md')).rejects.toMatchObject({ code: 'NOT_FOUND' })
})

describe('files as people save them', () => {
  const hex = (digits) => Buffer.from(digits, 'hex')
  const CLEAN = '# 通知\n\n明天放假。\n'
  const UTF16 = Buffer.from(`\uFEFF${CLEAN}`, 'utf16le')

  test.each([
    ['a BOM and CRLF', `\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`, CLEAN],
    ['UTF-16', UTF16, CLEAN],
    ['UTF-16, big-endian', Buffer.from(UTF16).swap16(), CLEAN],
    [
      'GB18030',
      hex('e946bbf9bdf0bbe1b5c49534b235ccefcfc8c9fab8bad4f0b1beb4ceb2c9b9baa1a3'),
      '镕基金会的𠮷田先生负责本次采购。',
    ],
    [
      'Big5',
      hex('b36fa5f7a4e5a5f3bba1a9faa670a6f3b35da977a6f8aa41beb9aabab373bd75bb50b3c6a5f7a143'),
      '這份文件說明如何設定伺服器的連線與備份。',
    ],
    [
      'Shift-JIS',
      hex('82b182cc95b68f9182cd8354815b836f815b82cc90dd92e882c982c282a282c490e096be82b582dc82b78142'),
      'この文書はサーバーの設定について説明します。',
    ],
  ])('%s', async (_, bytes, text) => {
    await imported({ '名单.md': bytes })
    expect((await call('kb_read', { path: '名单.md' })).text).toBe(text.trimEnd())
    expect(await hits(text.trim().slice(-3, -1))).toHaveLength(1)
  })

  test.each([
    ['UTF-8', Buffer.from('结论：通过')],
    ['GBK', hex('bde1c2dba3bacda8b9fd')],
  ])('%s after 70,000 bytes of ASCII', async (encoding, tail) => {
    const { files } = await imported({
      'log.txt': Buffer.concat([Buffer.from('0123456789 abcdefgh\n'.repeat(3500)), tail]),
    })
    expect(files[0].encoding).toBe(encoding)
    expect((await call('kb_read', { path: 'log.txt', start_line: 3501 })).text).toBe('结论：通过')
  })

  test('an encoding that the user names is kept for later reads', async () => {
    scratch = await openScratchBook({ files: { 'a.txt': hex('b0a1') } })
    await add('a.txt', { encoding: 'euc-kr' })
    writeFiles(scratch.workspace, { 'a.txt': hex('b0a1b0a2') })
    expect((await call('kb_read', { path: 'a.txt' })).text).toBe('가각')
  })

  test('a page that is only a picture is named, and the rest is indexed', async () => {
    const { files } = await imported({ 'scan.pdf': pdf([drawText('Typed cover letter'), DRAW_PICTURE]) })
    expect(files[0]).toMatchObject({ status: 'added', warnings: [expect.stringMatching(/OCR.*page 2/)] })
    expect((await hits('cover letter'))[0].page).toBe(1)
  })

  test('radicals that look like characters are found by those', async () => {
    await imported({ 'a.txt': '\u2F42件', 'b.txt': '\u2ED3度' })
    expect([(await hits('"文件"'))[0].path, (await hits('"长度"'))[0].path]).toEqual(['a.txt', 'b.txt'])
  })
})

describe('a hit is never stale', () => {
  test('an edited file answers with its new text and lines', async () => {
    await imported({ 'a.md': 'port 7001' })
    writeFiles(scratch.workspace, { 'a.md': '\n\nport 7002' })
    expect(await hits('7001')).toEqual([])
    expect(await hits('port')).toMatchObject([{ text: 'port 7002', startLine: 3, endLine: 3 }])
  })

  test('a file that is gone is marked, and is whole again when it returns', async () => {
    await imported({ 'drive/b.md': 'port 80' })
    const [here, away] = [join(scratch.workspace, 'drive'), join(scratch.root, 'unmounted')]
    renameSync(here, away)
    expect(await hits('port')).toMatchObject([{ missing: true, text: 'port 80' }])
    expect((await call('kb_list', {})).items).toMatchObject([{ missing: true }])
    renameSync(away, here)
    expect((await hits('port'))[0]).not.toHaveProperty('missing')
  })

  test('a file that has become a secret is not shown', async () => {
    await imported({ 'a.txt': 'port 80' })
    writeFiles(scratch.workspace, { 'a.txt': `-----BEGIN PRIVATE KEY-----\n${'QUJD'.repeat(20)}\nport` })
    expect(await hits('port')).toEqual([])
  })
})

test('a cancelled import goes on where it stopped', async () => {
  scratch = await openScratchBook({ files: { 'a.md': 'alpha', 'b.md': 'beta' } })
  await expect(call('kb_add', { path: '.' }, { signal: AbortSignal.abort() })).rejects.toMatchObject({
    code: 'ABORTED',
  })
  expect((await add()).added).toBe(2)
})

test('the size of a chunk is a setting', async () => {
  const files = { 'a.md': 'Forty characters fill this line exactly.\n'.repeat(20) }
  expect((await imported(files, { knowledge: { chunkSize: 100, chunkOverlap: 0 } })).files[0].chunks).toBe(10)
})

test('another workspace sees absolute paths, or with workspaceOnly nothing', async () => {
  await imported({ 'a.md': 'alpha' })
  writeFiles(scratch.root, { 'other/b.md': 'beta' })
  const found = async (config) => {
    const book = await openSourcebook({ home: scratch.home, workspace: join(scratch.root, 'other'), config })
    const result = await book.call('kb_search', { query: 'alpha' }).finally(book.close)
    return result.hits.map(({ path }) => path)
  }
  expect(await found()).toEqual([join(scratch.workspace, 'a.md')])
  expect(await found({ knowledge: { workspaceOnly: true } })).toEqual([])
})

test('stock SQLite opens the store', async () => {
  await imported({ 'a.md': '# 标题\n\nalpha' })
  const database = new DatabaseSync((await call('kb_stats', {})).storePath, { readOnly: true })
  const one = (sql) => Object.values(database.prepare(sql).get())[0]
  expect([one('PRAGMA integrity_check'), one('SELECT title FROM documents')]).toEqual(['ok', '标题'])
  database.close()
})
