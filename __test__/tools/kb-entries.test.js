// Reading, listing, removing and remembering.
import { afterEach, beforeEach, describe, expect, test } from '@jest/globals'
import { drawText, pdf } from '../support/documents.js'
import { openScratchBook, writeFiles } from '../support/scratch.js'

const LINES = Array.from({ length: 6000 }, (_, n) => (n % 7 === 3 ? '' : `第 ${n + 1} 行 😀`))
const FILES = {
  'notes/long.md': `${LINES.join('\n')}\n`,
  'notes/short.md': 'alpha',
  'report.pdf': pdf([drawText('First page'), drawText('Second page')]),
}
const LESSON = {
  title: 'Port in use',
  problem: 'EADDRINUSE on start',
  solution: 'Stop the old process',
  tags: ['Node'],
}

let scratch
const call = (tool, args = {}) => scratch.book.call(tool, args)
const found = async (query) => (await call('kb_search', { query })).hits.map(({ path }) => path)

beforeEach(async () => {
  scratch = await openScratchBook({ files: FILES })
  await call('kb_add', { path: '.' })
})
afterEach(() => scratch.dispose())

describe('kb_read', () => {
  test('gives the lines or the page asked for', async () => {
    expect(await call('kb_read', { path: 'notes/long.md', start_line: 4000, end_line: 4002 })).toMatchObject({
      text: LINES.slice(3999, 4002).join('\n'),
      totalLines: 6000,
      more: true,
    })
    expect((await call('kb_read', { path: 'report.pdf', page: 2 })).text.trim()).toBe('Second page')
  })

  test('gives a long document in parts that join to it', async () => {
    const parts = [await call('kb_read', { path: 'notes/long.md' })]
    while (parts.at(-1).more) {
      parts.push(await call('kb_read', { path: 'notes/long.md', start_line: parts.at(-1).endLine + 1 }))
    }
    expect(parts.length).toBeGreaterThan(1)
    expect(parts.map(({ text }) => text).join('\n')).toBe(LINES.join('\n'))
  })

  test.each([
    [{ path: 'notes/short.md', start_line: 2 }, /past the last line, 1/],
    [{ path: 'notes/short.md', page: 1 }, /has no pages/],
    [{ path: 'report.pdf', page: 3 }, /the last is 2/],
  ])('says what is wrong with %j', (args, message) => expect(call('kb_read', args)).rejects.toThrow(message))
})

test('kb_list pages from the newest, and kb_stats counts', async () => {
  const { path } = await call('kb_remember', LESSON)
  const first = await call('kb_list', { limit: 3 })
  const rest = await call('kb_list', { offset: first.nextOffset })
  expect([first.items[0].path, first.total, rest.items.length, rest.nextOffset]).toEqual([path, 4, 1, undefined])
  expect(await call('kb_stats')).toMatchObject({ documents: 3, experiences: 1, kinds: { doc: 3, experience: 1 } })
})

describe('kb_remove', () => {
  test('a removed file stays out of later imports until it is restored', async () => {
    await call('kb_remove', { path: 'notes/short.md' })
    writeFiles(scratch.workspace, { 'notes/short.md': 'alpha again' })
    await call('kb_add', { path: '.' })
    expect(await found('alpha')).toEqual([])
    await call('kb_remove', { path: 'notes/short.md', restore: true })
    expect(await found('alpha')).toEqual(['notes/short.md'])
  })

  test('takes a whole folder', async () => {
    expect((await call('kb_remove', { path: 'notes' })).removed).toBe(2)
    await expect(call('kb_remove', { path: 'notes' })).rejects.toMatchObject({ code: 'NOT_FOUND' })
  })

  test('a removed experience can be restored', async () => {
    const { path } = await call('kb_remember', LESSON)
    await call('kb_remove', { path })
    expect([await found('EADDRINUSE'), (await call('kb_experiences')).total]).toEqual([[], 0])
    expect((await call('kb_list', { removed: true })).items).toMatchObject([{ path }])
    await call('kb_remove', { path, restore: true })
    expect(await found('EADDRINUSE')).toEqual([path])
  })
})

describe('kb_remember', () => {
  test('an existing title is updated, and its earlier text is kept but no longer found', async () => {
    const { path, status } = await call('kb_remember', LESSON)
    expect([status, (await call('kb_remember', LESSON)).status]).toEqual(['added', 'unchanged'])
    const revised = { ...LESSON, solution: 'Choose a free socket' }
    expect(await call('kb_remember', revised)).toMatchObject({ path, status: 'updated' })
    expect((await call('kb_read', { path })).text).toMatch(/Choose a free socket[^]*Stop the old process/)
    expect([await found('socket'), await found('process')]).toEqual([[path], []])
  })

  test('kb_experiences filters by tag', async () => {
    await call('kb_remember', LESSON)
    await call('kb_remember', { ...LESSON, title: 'Other', tags: '部署，网络' })
    const titles = async (tag) => (await call('kb_experiences', { tag })).experiences.map(({ title }) => title)
    expect([await titles('node'), await titles('网络'), await titles()]).toEqual([
      ['Port in use'],
      ['Other'],
      ['Other', 'Port in use'],
    ])
  })
})
