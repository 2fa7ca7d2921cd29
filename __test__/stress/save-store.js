// Saves a small store in the present format, which `saved-stores.test.js` makes every later release open:
//
//     node __test__/stress/save-store.js
//
// Run it when a database's format version rises. Never run it over the store of a version that has been released.
import assert from 'node:assert/strict'
import { cpSync, readFileSync, rmSync } from 'node:fs'
import { basename, join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { openSourcebook } from '../../lib/api.js'
import { sourcebook } from '../support/cli.js'
import { drawText, pdf } from '../support/documents.js'
import { ROOT, writeFiles } from '../support/scratch.js'
import { startWeb } from '../support/web.js'
import { withStore } from './workload.js'

// A fixed folder, so that the store holds no path of whoever saved it.
const root = '/tmp/sourcebook-saved'
const place = { home: join(root, 'home'), workspace: join(root, 'workspace') }

/** A tool that reads a page needs a parser process, which only the built package can start. */
async function fetching(tool, args) {
  const env = { ...web.env, DEEPSEEK_API_KEY: 'test-key' }
  const { code, stderr } = await sourcebook(place, ['call', tool, JSON.stringify(args), '--session', 'parent'], { env })
  assert.equal(code, 0, stderr)
}

async function fill(book) {
  await book.call('kb_remove', { path: 'unwanted.md' })
  await fetching('kb_add_url', { url: 'https://docs.example/guide' })
  await book.call('kb_remember', { title: '端口冲突', problem: 'EADDRINUSE', solution: '换一个端口', tags: ['网络'] })
  await book.call('kb_remember', { title: '端口冲突', problem: 'EADDRINUSE', solution: '结束旧进程', source: 'a talk' })
  const { path } = await book.call('kb_remember', { title: 'Discarded', problem: 'walrus', solution: 'none' })
  await book.call('kb_remove', { path })

  await book.upload('parent', '报告.txt', Buffer.from('The quarterly total is 42 otters.\n'))
  await book.as('parent', async (store, call) => {
    await store.tieAttachments('message-1', call)
    await store.markAttachmentsSent('message-1', call)
    await store.saveAttachmentPreferences({ provider: 'provider', model: 'vision' }, call)
  })
  await book.upload('parent', 'waiting.bin', Buffer.from([0, 1, 2]))

  await book.call('kb_read', { path: 'notes/部署.md' }, 'parent')
  await fetching('verified_search', { query: 'pelican limit' })
  await fetching('verified_research', { query: 'pelican limit', claims: ['narwhal quota'] })
  const fork = { session: 'fork', parent: 'parent', createdAt: Date.now() + 1 }
  await book.as('fork', (store) => store.noteParent(store.begin(fork)))
}

/** The format version of a database, none of whose own tables may be empty. */
function versionOf(path) {
  const database = new DatabaseSync(path)
  const tables = database.prepare("SELECT name FROM pragma_table_list WHERE type = 'table'").all()
  const isEmpty = ({ name }) => !name.startsWith('sqlite_') && !database.prepare(`SELECT 1 FROM ${name}`).get()
  assert.deepEqual(
    tables.filter(isEmpty).map(({ name }) => name),
    [],
    'give these tables something to hold',
  )
  database.close()
  return readFileSync(path).readInt32BE(60)
}

const web = await startWeb({
  'https://docs.example/guide': '<title>Guide</title><p>The pelican limit is twelve requests in a minute.</p>',
})
web.search = () => [{ url: 'https://docs.example/guide', title: 'Guide' }]
rmSync(root, { recursive: true, force: true })
writeFiles(place.workspace, {
  'notes/部署.md': '# 部署\n\n服务监听 8731 号端口，日志写在数据目录里。\n',
  'manual.pdf': pdf([drawText('An introduction.'), drawText('The flamingo is on page two.')]),
  'unwanted.md': 'A platypus.\n',
})
const library = await openSourcebook(place)
await library.call('kb_add', { path: '.' })
await library.close()
await withStore(place, fill)
web.close()

const store = join(place.home, 'sourcebook')
const kept = ['sourcebook.sqlite', 'activity.sqlite', 'objects'].map((name) => join(store, name))
const saved = join(ROOT, '__test__/fixtures/stores', kept.slice(0, 2).map(versionOf).join('.'))
rmSync(saved, { recursive: true, force: true })
for (const path of kept) cpSync(path, join(saved, basename(path)), { recursive: true })
rmSync(root, { recursive: true })
console.log(`saved ${saved}`)
