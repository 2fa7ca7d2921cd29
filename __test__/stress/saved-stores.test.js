// Every store that a release has written must open, and give back all that `save-store.js` put in.
import { cpSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals'
import { sourcebook } from '../support/cli.js'
import { makeScratch, ROOT, writeFiles } from '../support/scratch.js'

const STORES = join(ROOT, '__test__/fixtures/stores')

async function run(place, ...args) {
  const { stdout } = await sourcebook(place, ['--json', '--config', 'config.json', ...args])
  return JSON.parse(stdout)
}

function newPlace() {
  // The saved receipts grow older every day.
  return makeScratch({ 'config.json': JSON.stringify({ citations: { retentionDays: 36_500 } }) })
}

test('the present format has a saved store', async () => {
  const place = newPlace()
  writeFiles(place.workspace, { 'a.md': 'text' })
  await run(place, 'call', 'kb_add', '{"path":"a.md"}')
  await run(place, 'call', 'kb_read', '{"path":"a.md"}', '--session', 'a')
  const versionOf = (name) => readFileSync(join(place.home, 'sourcebook', name)).readInt32BE(60)
  const version = ['sourcebook.sqlite', 'activity.sqlite'].map(versionOf).join('.')
  place.remove()
  expect(readdirSync(STORES)).toContain(version)
})

describe.each(readdirSync(STORES))('the store of format %s', (version) => {
  const place = newPlace()
  const call = (tool, args = {}, session = 'reader') =>
    run(place, 'call', tool, JSON.stringify(args), '--session', session)
  const hits = async (query, kind) => (await call('kb_search', { query, kind })).hits
  beforeAll(() => cpSync(join(STORES, version), join(place.home, 'sourcebook'), { recursive: true }))
  afterAll(place.remove)

  test('passes every check', async () => {
    expect((await run(place, 'doctor')).checks.filter(({ status }) => status === 'failed')).toEqual([])
  })

  test('finds its files, with their lines and pages, and its clip', async () => {
    expect(await hits('监听', 'doc')).toMatchObject([
      { title: '部署', endLine: 3, text: expect.stringContaining('8731') },
    ])
    expect(await hits('flamingo')).toMatchObject([{ page: 2 }])
    expect(await hits('pelican')).toMatchObject([
      { kind: 'web', path: 'url:https://docs.example/guide', title: 'Guide' },
    ])
    expect(await hits('platypus walrus')).toEqual([])
  })

  test('has its experiences with their history, and can restore a removed one', async () => {
    expect((await call('kb_experiences', { tag: '网络' })).experiences).toMatchObject([
      { title: '端口冲突', solution: '结束旧进程', source: 'a talk', earlier: [{ solution: '换一个端口' }] },
    ])
    const again = await call('kb_remember', { title: 'Discarded', problem: 'walrus', solution: 'a new one' })
    expect((await call('kb_read', { path: again.path })).text).toMatch(/a new one[^]*none/)
  })

  test("gives a fork its parent's attachment and receipts", async () => {
    const listed = async (session) => (await call('list_attachments', {}, session)).files
    const [{ attachmentId, name }] = await listed('fork')
    expect([name, await listed('stranger')]).toEqual(['报告.txt', []])
    expect((await call('read_attachment', { attachment_id: attachmentId }, 'fork')).text).toContain('42 otters')

    const answer = `文档说“服务监听 8731 号端口，日志写在数据目录里”（notes/部署.md:3）。

The guide says "the pelican limit is twelve requests in a minute" (https://docs.example/guide).`
    const { citations } = await call('check_citations', { answer }, 'fork')
    expect(citations.map(({ status }) => status)).toEqual(['quoted', 'quoted'])
  })
})
