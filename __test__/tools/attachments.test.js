import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from '@jest/globals'
import { openSourcebook } from '../../lib/api.js'
import { buildNotice, readNotice } from '../../plugin/host/attachments/notice.ts'
import { openScratchBook } from '../support/scratch.js'

let scratch, book
beforeAll(async () => {
  scratch = await openScratchBook()
  book = scratch.book
})
afterAll(() => scratch?.dispose())

test('an attached file is read by byte offset, listed and placed, by this book alone', async () => {
  const gbk = Buffer.from('b5dad2bbd0d0a3bacafdbeddbfe2b6cbbfda0d0ab5dab6fed0d0a3bab1b8b7ddc4bfc2bc0d0a', 'hex')
  const { attachmentId: id } = await book.attach(gbk, { name: '说明.txt' })
  expect(await book.call('read_attachment', { attachment_id: id, offset: 29, limit: 10 })).toMatchObject({
    name: '说明.txt',
    mediaType: 'text/plain',
    size: gbk.length,
    offset: 29,
    nextOffset: 38,
    more: true,
    total: 55,
    startLine: 2,
    text: '第二行',
  })
  expect((await book.call('list_attachments')).files).toMatchObject([{ attachmentId: id }])
  const placed = await book.call('place_attachment', { attachment_id: id, target_path: 'copy.txt' })
  expect(placed).toMatchObject({ name: '说明.txt', targetPath: 'copy.txt', size: gbk.length, overwritten: false })
  expect(readFileSync(join(scratch.workspace, 'copy.txt')).equals(gbk)).toBe(true)

  const other = await openSourcebook(scratch)
  await expect(other.call('read_attachment', { attachment_id: id })).rejects.toMatchObject({ code: 'NOT_FOUND' })
  await other.close()
})

test('a binary has no text, an empty file is refused, and pictures need a host', async () => {
  const { attachmentId: id } = await book.attach(Buffer.from('GIF89a\0\0\0\0'), { name: 'a.gif' })
  expect(await book.call('read_attachment', { attachment_id: id })).toMatchObject({ binary: true, text: '' })
  await expect(book.call('visual_assist', { attachment_id: id })).rejects.toMatchObject({ code: 'VISION_UNAVAILABLE' })
  await expect(book.attach(Buffer.alloc(0), { name: 'a' })).rejects.toMatchObject({ code: 'EMPTY' })
})

test.each([
  [0, { kind: 'plugin', plugin: 'dsh-sourcebook' }],
  [3, { kind: 'plugin', plugin: 'dsh-sourcebook' }],
  [4, { kind: 'plugin:dsh-sourcebook' }],
])('a notice in log format %i has the source that format takes, and reads back', (version, producer) => {
  const files = [{ attachment_id: 'att_1', name: '😀'.repeat(60), type: 'text/plain', size: 1 }]
  const notice = buildNotice({ files, lost: [{ name: 'b', reason: 'cut off' }], images: [], hasTools: true }, version)
  expect(notice.source).toEqual({ ...producer, form: 'notice', summary: `📎 2 · ${'😀'.repeat(56)}…` })
  expect(readNotice(notice)).toEqual(files)
})

test("dsh-file-fix's notices are read too, and a user's look-alike is not", () => {
  const id = 'ab'.repeat(32)
  const content = [
    { type: 'text', text: `上传了文件\n- a — b.pdf — attachment_id="${id}" size=12 mediaType="application/pdf"` },
  ]
  expect(readNotice({ source: { kind: 'plugin', plugin: 'dsh-file-fix' }, content })).toEqual([
    { attachment_id: id, name: 'a — b.pdf', type: 'application/pdf', size: 12 },
  ])
  expect(readNotice({ source: { kind: 'user' }, content })).toEqual([])
})
