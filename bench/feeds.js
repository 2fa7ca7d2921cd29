// The three JSON tools against the same job on lossless-json and on JSON.parse.
//
// Feeds are generated, at about 340 bytes a row. Every contender starts from the same bytes, hashes them and makes
// the same selection, and the answers are compared. The peers skip date validation and limits; JSON.parse also
// rounds numbers and ignores repeated keys. Times are medians of wall time, taken in turns with one peer at a
// time: a peer's garbage is collected while our call is awaited, and must not count in the other's ratio.
import assert from 'node:assert/strict'
import { createHash } from 'node:crypto'
import { Readable } from 'node:stream'
import { setImmediate } from 'node:timers/promises'
import { compareLosslessNumber, parse as parseLossless } from 'lossless-json'
import { sourcebook } from '../__test__/support/cli.js'
import { startHost } from '../__test__/support/host.js'
import { startWeb } from '../__test__/support/web.js'
import { projectJson, selectJsonByDate, selectJsonExtrema } from '../index.js'
import { longestStall, race, table } from './measure.js'

const MIB = 2 ** 20
const CUTOFF = '2024-06-30'
const WORDS = 'stable release fixes memory parser network cache index update security support driver'.split(' ')

function makeFeed(size) {
  let seed = 1
  const random = (below) => (seed = (seed * 48_271) % 2_147_483_647) % below
  const rows = []
  for (let length = 0; length < size - 1000; length += rows.at(-1).length + 1) {
    const id = `item-${rows.length}`
    rows.push(
      JSON.stringify({
        id,
        date: new Date(Date.UTC(2015, 0, 1 + random(4000))).toISOString().slice(0, 10),
        lts: random(10) === 0,
        score: random(1e7) / 1000,
        downloads: random(1e9),
        title: Array.from({ length: 22 }, () => WORDS[random(WORDS.length)]).join(' '),
        files: ['linux', 'win'].map((os) => ({ os, name: `${id}.${os}` })),
      }),
    )
  }
  return Buffer.from(`{"items":[${rows}]}`)
}

const columns = (...names) => names.map((name) => ({ name, pointer: `/${name}` }))
const common = { arrayPointer: '/items', project: columns('id', 'date') }
const rowOf = ({ id, date }, sourceIndex) => ({ sourceIndex, values: { id, date } })

function winners(items, isEligible, compare) {
  let best = []
  for (let index = 0; index < items.length; index++) {
    if (!isEligible(items[index])) continue
    const standing = best.length === 0 ? 1 : compare(items[index], items[best[0]])
    if (standing > 0) best = [index]
    else if (standing === 0) best.push(index)
  }
  return best.map((index) => rowOf(items[index], index))
}

function withFiles(item, index) {
  const rows = item.files.flatMap(({ os, name }, sourceIndex) =>
    os === 'win' ? [{ sourceIndex, values: { name } }] : [],
  )
  const nested = {
    arrayPointer: '/files',
    where: ON_WINDOWS,
    rowCount: item.files.length,
    matchCount: rows.length,
    rows,
  }
  return { ...rowOf(item, index), nested }
}

const ON_WINDOWS = [{ pointer: '/os', equals: 'win' }]
const BY_DATE = { filter: { pointer: '/date', lte: CUTOFF }, max: { pointer: '/date' } }
const JOBS = {
  'date selection': {
    ours: (bytes) => selectJsonByDate(bytes, { ...common, ...BY_DATE }),
    peer: (items) =>
      winners(
        items,
        ({ date }) => date <= CUTOFF,
        (a, b) => (a.date > b.date) - (a.date < b.date),
      ),
  },
  'numeric extrema': {
    ours: (bytes) => selectJsonExtrema(bytes, { ...common, extreme: { pointer: '/score', direction: 'max' } }),
    peer: (items, compare) =>
      winners(
        items,
        () => true,
        (a, b) => compare(a.score, b.score),
      ),
  },
  'nested projection': {
    ours: (bytes) =>
      projectJson(bytes, {
        ...common,
        where: [{ pointer: '/lts', equals: true }],
        nested: { arrayPointer: '/files', where: ON_WINDOWS, project: columns('name') },
        // One page, so that all three produce every row.
        pageBytes: 64 * MIB,
      }),
    peer(items) {
      const rows = []
      for (let index = 0; index < items.length; index++) if (items[index].lts) rows.push(withFiles(items[index], index))
      return rows
    },
  },
}

const peerOn = (parse, compare) => (job, bytes) => ({
  evidenceSha256: createHash('sha256').update(bytes).digest('hex'),
  rows: job.peer(parse(bytes.toString()).items, compare),
})
const lossless = peerOn(parseLossless, compareLosslessNumber)
const builtIn = peerOn(JSON.parse, (a, b) => a - b)

const speed = []
for (const size of [2, 32]) {
  const bytes = makeFeed(size * MIB)
  for (const [name, job] of Object.entries(JOBS)) {
    const { evidenceSha256, rows } = await job.ours(bytes)
    for (const peer of [lossless, builtIn]) assert.deepEqual({ evidenceSha256, rows }, peer(job, bytes))
    const against = (peer) => race({ ours: () => job.ours(bytes), peer: () => peer(job, bytes) }, size > 2 ? 3 : 21)
    const [plain, exact] = [await against(builtIn), await against(lossless)]
    speed.push({
      job: `${name}, ${size} MiB`,
      'Sourcebook ms': plain.ours,
      'JSON.parse ms': plain.peer,
      'ratio (target 1, aim 2)': plain.peer / plain.ours,
      'beside lossless-json, ms': exact.ours,
      'lossless-json ms': exact.peer,
      'ratio (target 6)': exact.peer / exact.ours,
    })
  }
}
table('JSON tools on bytes', speed)

/** The server shares this process, so it must not hold the event loop itself. */
function inPieces(bytes) {
  async function* pieces() {
    for (let at = 0; at < bytes.length; at += MIB / 4) yield await setImmediate(bytes.subarray(at, at + MIB / 4))
  }
  return Readable.from(pieces())
}

const web = await startWeb()
const scratch = await web.openBook()
const host = await startHost({ env: web.env })
try {
  const session = await host.newSession()
  const interfaces = []
  for (const size of [0.1, 2, 64]) {
    const bytes = makeFeed(size * MIB)
    web.sites['https://feed.example/'] = (_, response) => void inPieces(bytes).pipe(response)
    const feed = {
      source_url: 'https://feed.example/',
      allowed_domains: ['feed.example'],
      array_pointer: '/items',
      project: common.project,
    }
    const call = ['verified_json_selection', { ...feed, ...BY_DATE }]
    const ms = await race(
      {
        'library ms': () => scratch.book.call(...call),
        'command line ms': async () =>
          assert.equal(
            (await sourcebook(scratch, ['call', call[0], JSON.stringify(call[1])], { env: web.env })).code,
            0,
          ),
        'whole turn in the host ms': async () => assert.match(await host.callTool(session, ...call), /^The latest day/),
      },
      3,
    )
    const stall = await longestStall(() => scratch.book.call('verified_json_projection', feed))
    interfaces.push({ feed: `${size} MiB`, ...ms, 'longest stall, projecting every row, ms (target 20)': stall })
  }
  table('Date selection from a URL, over TLS through a loopback proxy', interfaces)
} finally {
  await host.dispose()
  await scratch.dispose()
  web.close()
}
