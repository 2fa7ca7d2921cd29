// Uploads and reads of attachments, in the real host and through the library. It needs no data folder.
//
// The peer is dsh-file-fix's design, rebuilt as a small plugin in a second host: the client sends the whole file as
// base64 in JSON over the host's RPC; the host decodes, hashes and writes it (with no sync); each page that is read
// loads and decodes the whole file. Both sides' times include the client's work. Every upload has fresh bytes.
// Memory is the host's peak resident size while it takes one file and reports on it, less its size just before.
import { execFileSync } from 'node:child_process'
import { randomBytes, randomUUID } from 'node:crypto'
import { readFileSync, writeFileSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { request } from 'node:http'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import { pathToFileURL } from 'node:url'
import { routeOf } from '../__test__/support/attachments.js'
import { installHost, startHost } from '../__test__/support/host.js'
import { openScratchBook, until } from '../__test__/support/scratch.js'
import { race, table } from './measure.js'

const MB = 1024 * 1024
const PAGE_BYTES = 44_000
const ROOMY = { attachments: { maxFileBytes: 600 * MB, maxBatchBytes: 4000 * MB, maxFilesPerBatch: 1000 } }

const PEER = `
  import { createHash } from 'node:crypto'
  import { writeFile } from 'node:fs/promises'
  export const inject = ['connection']
  export function apply(host) {
    host.connection.rpc.handle('/peer', async (_, { data }) => {
      const bytes = Buffer.from(data, 'base64')
      const id = createHash('sha256').update(bytes).digest('hex')
      await writeFile(id, bytes)
      return { ok: true, value: { id } }
    }, { authority: 'trusted-host' })
  }`

const line = 'INFO 订单服务 request handled in 12 ms, status 200, 用户已确认\n'
const textOf = (size) => Buffer.from(line.repeat(Math.ceil(size / Buffer.byteLength(line))))

/** The same bytes with a new start, so that no store has seen them. */
function fresh(bytes) {
  bytes.write(randomBytes(2).toString('hex'))
  return bytes
}

function post(url, body, headers) {
  return new Promise((resolve, reject) => {
    const answer = (response) =>
      response.statusCode === 200 ? resolve(json(response)) : reject(new Error(`HTTP ${response.statusCode}`))
    request(url, { method: 'POST', headers }, answer).on('error', reject).end(body)
  })
}

async function startPeer() {
  const host = await installHost({ files: { 'peer.mjs': PEER }, plugins: [] })
  host.patch([{ insert: [{ id: 'peer', name: pathToFileURL(join(host.workspace, 'peer.mjs')).href }] }])
  await host.start()
  const send = (bytes) => {
    const call = {
      type: 'client-request',
      rpcId: randomUUID(),
      method: 'put',
      payload: { data: bytes.toString('base64') },
    }
    return post(`${host.url}/peer/put`, JSON.stringify(call), { 'content-type': 'application/json' })
  }
  return { host, send, idle: () => {} }
}

async function startOurs() {
  const host = await startHost({ config: ROOMY })
  const session = await host.newSession()
  let last
  const send = async (bytes) => (last = await post(routeOf(host, session, '', { name: 'file.log' }), bytes))
  const idle = () => until('its text', () => host.log.includes(`${last.attachmentId} examined`))
  return { host, session, send, idle }
}

const residentMb = (pid) =>
  Number(
    process.platform === 'linux'
      ? /VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]
      : execFileSync('ps', ['-o', 'rss=', '-p', `${pid}`]),
  ) / 1024

async function memoryGrowth({ host, send, idle }, bytes) {
  const before = residentMb(host.pid)
  let peak = before
  const sampler = setInterval(() => (peak = Math.max(peak, residentMb(host.pid))), 5)
  await send(fresh(bytes))
  await idle()
  clearInterval(sampler)
  return Math.round(peak - before)
}

async function measureMemory(ours, peer) {
  const rows = []
  for (const side of [ours, peer]) await memoryGrowth(side, textOf(MB))
  const start = residentMb(ours.host.pid)
  for (const size of [5, 50, 500]) {
    const bytes = textOf(size * MB)
    const growth = await memoryGrowth(ours, bytes)
    // The host refuses an RPC body over 160 MiB.
    const theirs = size < 100 ? await memoryGrowth(peer, bytes) : 'refused'
    const kept = Math.round(residentMb(ours.host.pid) - start)
    rows.push({
      'file, MB': size,
      'ours, MB': growth,
      'ours since the start, MB': kept,
      'base64, MB': theirs,
      target: 'level',
    })
  }
  table('Host memory that an upload adds', rows)
}

async function measureUploads(ours, peer) {
  const rows = []
  for (const [label, bytes, target] of [
    ['20 KB', textOf(20_000)],
    ['2 MB', textOf(2 * MB)],
    ['50 MB text', textOf(50 * MB), '3x'],
    ['50 MB binary', randomBytes(50 * MB), '3x'],
  ]) {
    const ms = await race({ ours: () => ours.send(fresh(bytes)), idle: ours.idle, peer: () => peer.send(fresh(bytes)) })
    rows.push({
      file: label,
      'ours (synced), ms': ms.ours,
      'base64 (not synced), ms': ms.peer,
      faster: ms.peer / ms.ours,
      target,
    })
  }
  table('Upload over HTTP', rows)
}

async function measureHostReads({ host, session, send, idle }) {
  const bytes = textOf(50 * MB)
  const { attachmentId } = await send(bytes)
  await idle()
  const read = (offset) => () =>
    host.callTool(session, 'read_attachment', { attachment_id: attachmentId, offset, limit: 2000 })
  const fetchRange = (range) => async () =>
    (await fetch(routeOf(host, session, attachmentId), { headers: { range } })).arrayBuffer()
  const ms = await race({
    'a turn that reads the first page': read(0),
    'a turn that reads the last page': read(bytes.length - 2000),
    'download of the last 64 KB': fetchRange('bytes=-65536'),
    'download of all 50 MB': fetchRange('bytes=0-'),
  })
  table(
    'A 50 MB text in the host',
    Object.entries(ms).map(([work, time]) => ({ work, ms: time })),
  )
}

async function measurePages() {
  const { book, root, dispose } = await openScratchBook({ config: ROOMY })
  const rows = []
  for (const size of [0.5, 50]) {
    const bytes = textOf(size * MB)
    const { attachmentId } = await book.attach(bytes, { name: 'file.log' })
    writeFileSync(join(root, 'peer'), bytes)
    const read = (args) => () => book.call('read_attachment', { attachment_id: attachmentId, ...args })
    const ms = await race({ first: read({ offset: 0 }), last: read({ offset: bytes.length - PAGE_BYTES }) }, 201)
    const slow = await race(
      {
        peer: async () => (await readFile(join(root, 'peer'))).toString().slice(-PAGE_BYTES),
        query: read({ query: '订单 timeout' }),
      },
      3,
    )
    rows.push({
      'text, MB': size,
      'first page, ms': ms.first,
      'last page, ms': ms.last,
      'whole-file read, ms': slow.peer,
      'query, ms': slow.query,
      target: 'last ≤ first',
    })
  }
  table('read_attachment through the library', rows)
  await dispose()
}

const [ours, peer] = await Promise.all([startOurs(), startPeer()])
try {
  await measureMemory(ours, peer)
  await measureUploads(ours, peer)
  await measureHostReads(ours)
} finally {
  await Promise.all([ours.host.dispose(), peer.host.dispose()])
}
await measurePages()
