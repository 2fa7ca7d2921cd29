// Input past each stated limit. Every one is tried in a process of its own, so that its memory can be told.
import assert from 'node:assert/strict'
import { truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { normalizeDomains, projectJson, readSessionLog } from '../../index.js'
import { frame, jsonLines } from '../support/session-logs.js'
import { redirect, startWeb } from '../support/web.js'
import { open, startChild } from './workload.js'

const MB = 1 << 20
const PDF_START = '%PDF-1.7\n'
/** The most by which a refusal may raise the process's peak memory, in megabytes. */
const MEMORY_CAP = 384

/** A PDF of zeros, which takes no room on the disk. */
function hollowFile({ workspace }, name, bytes) {
  writeFileSync(join(workspace, name), PDF_START)
  truncateSync(join(workspace, name), bytes)
  return join(workspace, name)
}

function logOf({ workspace }, piece, copies) {
  const header = frame(jsonLines([{ type: 'session', version: 0, id: 'a' }]))
  writeFileSync(join(workspace, 'log'), Buffer.concat([header, ...Array(copies).fill(frame(piece))]))
  return () => readSessionLog(join(workspace, 'log'))
}

const column = { name: 'v', pointer: '' }
const tool = (name, args) => (place) => () => place.book.call(name, args)

function feed(json, request) {
  const bytes = Buffer.from(json)
  return () => projectJson(bytes, { arrayPointer: '', project: [column], ...request })
}

function clip({ book, web }, reply) {
  web.sites['https://site.example/'] = reply
  return () => book.call('kb_add_url', { url: 'https://site.example/' })
}

function batch({ uploads }, files, size) {
  const announced = Array.from({ length: files }, (_, n) => ({ name: `${n}.bin`, size }))
  return () => uploads.as('session', (store, call) => store.announceUploads(announced, call))
}

/** Each limit's code, and a function that prepares the input and gives the attempt. */
const LIMITS = {
  'file to import': [
    /TOO_LARGE|too.large|maxFileBytes/,
    (place) => async () => {
      const { files } = await place.book.call('kb_add', { path: hollowFile(place, 'huge.pdf', 4096 * MB) })
      throw new Error(files[0].reason)
    },
  ],
  'bytes to extract': [
    /TOO_LARGE/,
    ({ book }) => book.extract.bind(null, Buffer.alloc(257 * MB, PDF_START), { name: 'a.pdf' }),
  ],
  'hits of a search': [/INVALID_ARGS/, tool('kb_search', { query: 'a', limit: 51 })],
  'alternative wordings': [/INVALID_ARGS/, tool('kb_search', { query: 'a', alternatives: Array(9).fill('b') })],
  'text of an experience': [
    /INVALID_ARGS/,
    tool('kb_remember', { title: 't', problem: 'p', solution: 's'.repeat(MB) }),
  ],
  'answer to check': [/INVALID_ARGS|TOO_LARGE/, tool('check_citations', { answer: '"a" b.md:1 '.repeat(MB) })],
  'export to import': [
    /TOO_LARGE/,
    (place) => () =>
      place.uploads.as(undefined, (store, call) => store.importItems(hollowFile(place, 'huge', 4096 * MB), call)),
  ],
  'row of a log': [/TOO_LARGE/, (place) => logOf(place, 'x'.repeat(MB), 4096)],
  'text of a log': [
    /TOO_LARGE/,
    (place) => logOf(place, jsonLines([{ type: 'user/message', data: { content: 'x'.repeat(MB) } }]), 4096),
  ],
  'uploaded file': [/TOO_LARGE/, (place) => batch(place, 1, 50 * MB + 1)],
  'files of a batch': [/TOO_MANY/, (place) => batch(place, 21, 1)],
  'bytes of a batch': [/TOO_LARGE/, (place) => batch(place, 5, 45 * MB)],
  'allowed domains': [
    /INVALID/,
    () => async () => normalizeDomains(Array.from({ length: 21 }, (_, n) => `a${n}.example`)),
  ],
  'search query': [/INVALID/, tool('verified_search', { query: 'a'.repeat(MB) })],
  'length of a URL': [/URL_ERROR|INVALID_ARGS/, tool('kb_add_url', { url: `https://site.example/${'a'.repeat(MB)}` })],
  redirects: [/REDIRECT/, (place) => clip(place, redirect('https://site.example/'))],
  'page that unpacks to 2 GB': [
    /SIZE_ERROR/,
    (place) => {
      const member = gzipSync(Buffer.alloc(64 * MB, 'a'))
      return clip(place, { headers: { 'content-encoding': 'gzip' }, body: Buffer.concat(Array(32).fill(member)) })
    },
  ],
  'size of a feed': [/INPUT_TOO_LARGE/, () => feed(' '.repeat(65 * MB))],
  'depth of a feed': [/PARSE_LIMIT_EXCEEDED/, () => feed('['.repeat(32 * MB))],
  'rows of a feed': [/LIMIT_EXCEEDED/, () => feed(`[${'0,'.repeat(30 * MB)}0]`)],
  'length of a pointer': [/INVALID_POINTER/, () => feed('[]', { arrayPointer: '/a'.repeat(MB) })],
  'projected values': [/INVALID_REQUEST/, () => feed('[]', { project: Array(33).fill(column) })],
}

/** In a child: tries one limit, and tells how it was refused and at what cost. */
export async function tryLimit({ name }, tell) {
  const web = await startWeb()
  const scratch = await web.openBook()
  const uploads = await open(scratch)
  try {
    const attempt = LIMITS[name][1]({ ...scratch, web, uploads })
    const [started, peak] = [performance.now(), process.resourceUsage().maxRSS]
    const refusal = await attempt().then(
      () => 'it was not refused',
      (error) => error.message.slice(0, 300),
    )
    tell({ refusal, ms: performance.now() - started, megabytes: (process.resourceUsage().maxRSS - peak) / 1024 })
  } finally {
    await uploads.close()
    await scratch.dispose()
    web.close()
  }
}

/** Without `withinMs`, time is reported and not judged. */
export async function limits({ withinMs = Infinity }) {
  const outcomes = []
  for (const [name, [code]] of Object.entries(LIMITS)) {
    const [outcome] = await startChild('limits.js', 'tryLimit', { name }).ended
    const held = code.test(outcome.refusal) && outcome.megabytes < MEMORY_CAP && outcome.ms < withinMs
    outcomes.push({ name, held, ...outcome })
  }
  assert.deepEqual(
    outcomes.filter(({ held }) => !held),
    [],
  )
  const worst = (key, unit) => {
    const [first] = outcomes.toSorted((a, b) => b[key] - a[key])
    return `${Math.round(first[key])} ${unit} (${first.name})`
  }
  return `${outcomes.length} limits refused; at most ${worst('ms', 'ms')} and ${worst('megabytes', 'MB')}`
}
