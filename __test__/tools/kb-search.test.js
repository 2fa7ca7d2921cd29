// kb_search: what is found, in which order, and that a hit is an exact slice.
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals'
import { drawText, pdf, pptx, shape, xlsx } from '../support/documents.js'
import { openScratchBook } from '../support/scratch.js'

const filler = (count) => Array.from({ length: count }, (_, n) => `Line ${n} says nothing of interest to anybody.`)
const LONG = ['# Handbook', ...filler(70), 'The walrus sleeps on Tuesdays.', ...filler(70)]

const FILES = {
  'migration.md': '周三前完成数据库迁移',
  'nginx/port.md': 'nginx 端口改成 8443',
  'nginx/logs.md': 'nginx 日志轮转',
  'nginx-old/port.md': 'nginx 旧的监听配置',
  'ticket.md': 'OPS-2041: edit conf/app.yaml, bump @acme/ui to 3.10.2',
  'cpp.md': '用C++写插件',
  'csharp.md': '用C#写插件',
  'vitamin.md': '维生素C',
  'traditional.md': '網路連線逾時的處理',
  'japanese.md': '東京タワーは港区にあります',
  'korean.md': '데이터베이스를 백업하는 방법',
  'stems.md': 'The scheduler was retrying failed deliveries.',
  'user.ts': 'export function getUserName() {}',
  'engine.md': '项目升级到 UE4.27 以后崩溃',
  'danger.md': 'Never run rm -rf on the share.',
  'sqlite.md': 'PostgreSQL keeps a checkpoint.',
  'order/one.md': 'blue green deployment',
  'order/other.md': 'green blue green blue deployment deployment',
  'handbook.md': LONG.join('\r\n'),
  'herd.md': Array.from({ length: 40 }, (_, n) => `# Part ${n}\n\n${'A yak and a yak. '.repeat(20)}\n`).join('\n'),
  'stray.md': `${filler(8).join(' ')} One yak.`,
  'report.pdf': pdf([drawText('Nothing here'), drawText('Quarterly margarine sales')]),
  'deck.pptx': pptx([{ shapes: shape('Opening') }, { shapes: shape('Zeppelin roadmap') }]),
  'budget.xlsx': xlsx({ First: [['a']], 预算: [['Gondola', 12]] }),
}

let scratch
const search = (query, more) => scratch.book.call('kb_search', { query, ...more })
const paths = async (query, more) => (await search(query, more)).hits.map(({ path }) => path)

beforeAll(async () => {
  scratch = await openScratchBook({ files: FILES })
  await scratch.book.call('kb_add', { path: '.' })
  await scratch.book.call('kb_remember', { title: 'nginx 502', problem: 'Bad gateway', solution: 'Raise the timeout' })
})
afterAll(() => scratch.dispose())

describe('the first hit', () => {
  test.each([
    ['数据库', 'migration.md'],
    ['迁移', 'migration.md'],
    ['库', 'migration.md'],
    ['什么时候完成数据库的迁移？', 'migration.md'],
    ['端口', 'nginx/port.md'],
    ['nginx 端口', 'nginx/port.md'],
    ['ＮＧＩＮＸ　端口', 'nginx/port.md'],
    ...['OPS-2041', 'conf/app.yaml', '@acme/ui', '3.10.2'].flatMap((token) => [
      [token, 'ticket.md'],
      [`"${token}"`, 'ticket.md'],
    ]),
    ['C++', 'cpp.md'],
    ['c#', 'csharp.md'],
    ['网路连线', 'traditional.md'],
    ['數據庫', 'migration.md'],
    ['タワー', 'japanese.md'],
    ['백업', 'korean.md'],
    ['retry delivery', 'stems.md'],
    ['getUserName', 'user.ts'],
    ['get_user_name', 'user.ts'],
    ['user name', 'user.ts'],
    ['UE4.27', 'engine.md'],
    ['rm -rf', 'danger.md'],
    ['checkpo', 'sqlite.md'],
    ['ostgres', 'sqlite.md'],
    ['chekcpoint', 'sqlite.md'],
    ['postgersql', 'sqlite.md'],
    ['"blue green deployment"', 'order/one.md'],
  ])('for %s is %s', async (query, path) => {
    expect((await paths(query))[0]).toBe(path)
  })
})

test.each(['"', '"open', 'a AND', 'NOT', 'NEAR(a b)', '*', '-', '^x', 'body:x', "';--", '(((', '\\', '\0', '\ud83d'])(
  '%j is no syntax error',
  async (query) => {
    await expect(search(query)).resolves.toHaveProperty('hits')
  },
)

test('a hit is the lines that it names', async () => {
  const [{ startLine, endLine, text, citation }] = (await search('walrus')).hits
  expect(text.split(/\r?\n/)).toEqual(LONG.slice(startLine - 1, endLine))
  expect(text).toContain('The walrus sleeps')
  expect(text.length).toBeLessThan(2000)
  expect(citation).toBe(`handbook.md:${startLine}-${endLine}`)
})

test('one document does not crowd out the rest, and its hits do not overlap', async () => {
  const { hits } = await search('yak')
  expect(hits.map(({ path }) => path)).toContain('stray.md')
  const herd = hits.filter(({ path }) => path === 'herd.md').toSorted((a, b) => a.startLine - b.startLine)
  expect(herd.length).toBeGreaterThan(1)
  for (const [nth, hit] of herd.slice(1).entries()) expect(hit.startLine).toBeGreaterThan(herd[nth].endLine)
})

test('hits carry their page, slide or sheet', async () => {
  expect((await search('margarine')).hits[0]).toMatchObject({ page: 2, citation: 'report.pdf p.2' })
  expect((await search('zeppelin')).hits[0]).toMatchObject({ page: 2, pageUnit: 'slide' })
  expect((await search('gondola')).hits[0]).toMatchObject({ page: 2, sheet: '预算' })
})

test('documents and experiences are in one ranking, which filters narrow', async () => {
  expect(new Set((await search('nginx')).hits.map(({ kind }) => kind))).toEqual(new Set(['doc', 'experience']))
  expect(await paths('nginx', { kind: 'experience' })).toEqual([expect.stringMatching(/^experience:/)])
  expect((await paths('nginx', { path: 'nginx' })).toSorted()).toEqual(['nginx/logs.md', 'nginx/port.md'])
  expect(await paths('nginx', { path: 'nginx-o' })).toEqual(['nginx-old/port.md'])
  expect(await paths('nginx', { path: 'nginx/', exclude: ['日志'] })).toEqual(['nginx/port.md'])
  expect(await paths('nginx', { limit: 1 })).toHaveLength(1)
})

test('a phrase leaves out what lacks it, and one that is nowhere is ranked as words', async () => {
  expect(await paths('"blue green deployment"')).toEqual(['order/one.md'])
  const loose = await search('"deployment green"')
  expect([loose.phraseNotFound, loose.hits.length]).toEqual([true, 2])
})

test('alternatives are fused into one ranking', async () => {
  const found = await paths('database migration', { alternatives: ['数据库迁移', 'walrus'] })
  expect(found.slice(0, 2).toSorted()).toEqual(['handbook.md', 'migration.md'])
})

test('weak hits are called weak, and still listed', async () => {
  expect(await search('walrus saxophone tuning lessons')).toMatchObject({ weak: true, hits: [{ path: 'handbook.md' }] })
  expect((await search('walrus sleeps')).weak).toBe(false)
})

test('a number is never guessed at', async () => {
  expect(await paths('8444')).toEqual([])
})
