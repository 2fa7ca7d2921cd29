// What many calls leave behind, and what is left after closing. Threads and handles are counted through /proc.
import assert from 'node:assert/strict'
import { readdirSync, readFileSync, readlinkSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { upload } from '../support/attachments.js'
import { drawText, pdf } from '../support/documents.js'
import { startHost } from '../support/host.js'
import { openScratchBook, until, writeFiles } from '../support/scratch.js'
import { LogBuilder } from '../support/session-logs.js'
import { json, startWeb } from '../support/web.js'
import { markOf, open, seeded, startChild, textOf, verifyStore } from './workload.js'

const NEEDS_PROC = process.platform !== 'linux' && 'skipped: only Linux has /proc to count in'
const AT_ONCE = 4
const NOTES = 20

/** What `read` gives for each entry of a folder in /proc, less the entries that vanish meanwhile. */
function eachIn(folder, read) {
  return readdirSync(folder).flatMap((entry) => {
    try {
      return read(join(folder, entry))
    } catch {
      return []
    }
  })
}

const handlesOf = (pid) => eachIn(`/proc/${pid}/fd`, (path) => readlinkSync(path))
const threadsOf = (pid) => eachIn(`/proc/${pid}/task`, (task) => readFileSync(join(task, 'comm'), 'utf8').trim())
const childrenOf = (pid) =>
  eachIn(`/proc/${pid}/task`, (task) => readFileSync(join(task, 'children'), 'utf8').split(' ').filter(Boolean))

const notes = (count, lines) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`notes/${n}.md`, textOf(`note ${n}`, lines)]))

/** Every kind of call, failing ones included. Each takes a small number, so that the store stays the same size. */
function mixedCalls({ book, workspace }, uploads) {
  const refused = (tool, args, options) =>
    assert.rejects(book.call(tool, args, options), ({ code }) => code !== 'INTERNAL')
  const quotation = (n) => `It says "${textOf(`note ${n}`, 1).split('\n')[0]}" (notes/${n}.md:1).`
  const feed = { source_url: 'https://feed.example/rows', allowed_domains: ['feed.example'], array_pointer: '' }
  let edits = 0
  return [
    (n) => book.call('kb_search', { query: `端口 timeout ${markOf(`note ${n}`)}` }),
    (n) => book.call('kb_read', { path: `notes/${n}.md` }),
    () => book.call('kb_list'),
    () => book.call('kb_stats'),
    () => book.call('kb_experiences'),
    (n) => book.call('kb_remember', { title: `lesson ${n}`, problem: '端口', solution: textOf(`${edits++}`, 2) }),
    (n) => {
      writeFiles(workspace, { [`edited/${n}.md`]: textOf(`${edits++}`, 30) })
      return book.call('kb_add', { path: `edited/${n}.md` })
    },
    (n) => book.call('kb_add_url', { url: `https://docs.example/page?n=${n}` }),
    (n) => book.call('check_citations', { answer: quotation(n) }),
    (n) => book.call('kb_ingest_session', [{}, { sessionId: 'past' }, { query: 'socket' }][n % 3]),
    () => book.call('verified_search', { query: 'server timeout' }),
    () => book.call('verified_json_projection', { ...feed, project: [{ name: 'n', pointer: '/n' }] }),
    (n) => book.extract(pdf([drawText(`Page ${n}`)]), { name: 'a.pdf' }),
    async () => {
      const session = `upload-${edits++}`
      const { attachmentId } = await uploads.upload(session, 'a.txt', Buffer.from(textOf(session, 50)))
      await uploads.call('read_attachment', { attachment_id: attachmentId, query: '端口' }, session)
      await uploads.as(session, (store, call) => store.withdrawAttachment(attachmentId, call))
    },
    () => refused('kb_read', { path: 'absent.md' }),
    () => refused('kb_add_url', { url: 'https://docs.example/absent' }),
    () => refused('kb_add', { path: 'notes' }, { signal: AbortSignal.abort() }),
  ]
}

/** In a child: makes the calls, and tells what the process holds after each tenth of them. */
export async function makeCalls({ calls, seed }, tell) {
  const web = await startWeb({
    'https://docs.example/page': `<title>Page</title><p>${textOf('page', 40)}</p>`,
    'https://feed.example/rows': json(Array.from({ length: 200 }, (_, n) => ({ n: `row ${n}` }))),
  })
  web.search = () => [{ url: 'https://docs.example/page', title: 'Page' }]
  const scratch = await web.openBook({ files: notes(NOTES, 100) })
  const uploads = await open(scratch)
  try {
    const past = new LogBuilder({ id: 'past', cwd: scratch.workspace }).ask('Why?').answer(textOf('past', 200))
    past.save(join(scratch.home, 'sessions'))
    await scratch.book.call('kb_add', { path: 'notes' })
    const [below, kinds] = [seeded(seed), mixedCalls(scratch, uploads)]
    for (let tenth = 0; tenth < 10; tenth++) {
      let left = calls / 10
      const caller = async () => {
        while (left-- > 0) await kinds[below(kinds.length)](below(NOTES))
      }
      await Promise.all(Array.from({ length: AT_ONCE }, caller))
      web.requests.length = web.tunnels.length = 0
      globalThis.gc()
      const { pid } = process
      const megabytes = Math.round(process.memoryUsage.rss() / 2 ** 20)
      tell({
        megabytes,
        threads: threadsOf(pid).length,
        handles: handlesOf(pid).length,
        children: childrenOf(pid).length,
      })
    }
  } finally {
    await uploads.close()
    await scratch.dispose()
    web.close()
  }
}

/** How far each count may rise from its peak in the first half to the end. Pools fill up at their own pace. */
const SLACK = { megabytes: 32, threads: 6, handles: 16, children: 2 }

export async function manyCalls(options) {
  if (NEEDS_PROC) return NEEDS_PROC
  const samples = await startChild('resources.js', 'makeCalls', options).ended
  const trends = Object.entries(SLACK).map(([name, slack]) => {
    const counts = samples.map((sample) => sample[name])
    assert.ok(counts.at(-1) <= Math.max(...counts.slice(0, 5)) + slack, `${name} keep rising: ${counts}`)
    return `${name} ${counts[1]}, ${counts[4]}, ${counts[9]}`
  })
  return `after 20%, 50% and all of ${options.calls} calls: ${trends.join('; ')}`
}

/** Fails unless the process holds no file of the store, watches no folder for us, and changes nothing more. */
async function assertLetGo(pid, home) {
  const store = join(home, 'sourcebook')
  const ours = () => [
    ...handlesOf(pid).filter((target) => target.startsWith(store)),
    ...threadsOf(pid).filter((name) => /^(sourcebook|notify|receipts|parser)/.test(name)),
    ...childrenOf(pid).filter((child) => readFileSync(`/proc/${child}/cmdline`, 'utf8').includes('parser.js')),
  ]
  await until('the store to be let go', () => ours().length === 0, 20_000).catch(() => assert.deepEqual(ours(), []))
  const state = () => readdirSync(store, { recursive: true }).map((name) => [name, statSync(join(store, name)).mtimeMs])
  const before = state()
  await sleep(500)
  assert.deepEqual(state(), before)
}

/** In a child, which must then end by itself: closes the library in the middle of an import. */
export async function closeAmidWork({ files }) {
  const scratch = await openScratchBook({ files: { ...notes(files, 200), 'a.pdf': pdf([drawText('Page')]) } })
  const { book, home } = scratch
  await book.call('kb_add', { path: 'a.pdf' })
  const running = [book.call('kb_add', { path: 'notes' }), book.call('kb_search', { query: 'page' })]
  const outcomes = Promise.allSettled(running)
  await sleep(20)
  await book.close()
  for (const { reason } of await outcomes) assert.equal(reason?.code ?? 'ABORTED', 'ABORTED')
  await assertLetGo(process.pid, home)
  await verifyStore(scratch, [])
  scratch.remove()
}

export async function closing({ files }) {
  if (NEEDS_PROC) return NEEDS_PROC
  await startChild('resources.js', 'closeAmidWork', { files }).ended
  const host = await startHost({ files: { ...notes(files, 200), 'a.pdf': pdf([drawText('Page')]) } })
  try {
    const session = await host.newSession()
    await host.callTool(session, 'kb_add', { path: '.' })
    await host.callTool(session, 'kb_search', { query: '端口' })
    const endless = new ReadableStream({ start: (stream) => stream.enqueue(new Uint8Array(1 << 20)) })
    const cancel = new AbortController()
    const uploading = upload(host, session, 'a.bin', endless.pipeThrough(new TransformStream(), cancel)).catch(String)
    await until('the upload', () => handlesOf(host.pid).some((target) => target.includes('incoming')))
    host.patch([{ id: 'sourcebook', disabled: true }])
    await assertLetGo(host.pid, host.home)
    cancel.abort()
    await uploading
    await host.turn(session, 'Still there?')
  } finally {
    await host.dispose()
  }
  return 'no file, thread or parser is left after closing the library, or unloading the plugin in mid-upload'
}
