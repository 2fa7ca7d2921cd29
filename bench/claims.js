// How often verified_research covers a true claim, and a near miss.
//
// Each claim in data/claims/ is asked alone, with its page as the seed, through `book.call` and a loopback proxy.
// Articles are served as HTML and manuals as Markdown. The claims and their labels are model-written. A label other
// than `true` names what makes the claim a near miss. The held-out sets are for measuring only: nothing was written
// against them, and `--list`, which prints each wrong verdict, leaves them out.
//
// Every set is judged by words alone. The held-out sets are also judged with a review, if REVIEW_BASE_URL,
// REVIEW_MODEL and REVIEW_API_KEY name a Chat Completions service. That costs about one request per claim.
import { execFileSync } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { makeScratch } from '../__test__/support/scratch.js'
import { startWeb } from '../__test__/support/web.js'
import { dataFolder, percentile, table } from './measure.js'

const SETS = join(import.meta.dirname, 'data/claims')
const { REVIEW_BASE_URL, REVIEW_MODEL, REVIEW_API_KEY } = process.env
const data = dataFolder()
const manuals = makeScratch()
const web = await startWeb()
const promptBytes = []

async function askService({ system, user }, { signal }) {
  promptBytes.push(Buffer.byteLength(user))
  const messages = [
    { role: 'system', content: system },
    { role: 'user', content: user },
  ]
  const response = await fetch(`${REVIEW_BASE_URL}/chat/completions`, {
    method: 'POST',
    headers: { 'content-type': 'application/json', authorization: `Bearer ${REVIEW_API_KEY}` },
    body: JSON.stringify({ model: REVIEW_MODEL, messages }),
    signal,
  })
  if (!response.ok) throw new Error(`HTTP ${response.status}`)
  return (await response.json()).choices[0].message.content
}

function readClaims(set) {
  const [, ...rows] = readFileSync(join(SETS, set), 'utf8').trim().split('\n')
  return rows.map((row) => row.split('\t')).map(([page, label, query, phrases]) => ({ page, label, query, phrases }))
}

function loadPage(page) {
  if (page.endsWith('.md'))
    return { type: 'text/markdown; charset=utf-8', body: readFileSync(join(manuals.root, page)) }
  const folder = join(data, 'articles/html')
  const file = readdirSync(folder).find((name) => name.startsWith(page))
  return { type: 'text/html; charset=utf-8', body: gunzipSync(readFileSync(join(folder, file))) }
}

async function judge(book, set, { page, label, query, phrases }) {
  const url = `https://pages.example/${encodeURIComponent(page).replaceAll(/\W/g, '')}`
  web.sites[url] ??= loadPage(page)
  const claims = [{ query, evidence_must_include: phrases?.split('|') }]
  const result = await book.call('verified_research', { query: 'benchmark', seed_urls: [url], claims })
  const [covered, isTrue, [lane]] = [result.allClaimsCovered, label === 'true', result.lanes]
  if (process.argv.includes('--list') && !set.startsWith('held-out') && covered !== isTrue) {
    const { detail, nearest } = lane.claims[0]
    const shown = covered ? result.sources[0].evidence.excerpt : `${detail} ${nearest?.text ?? ''}`
    console.error(`${label}: ${query} ${phrases ?? ''}\n    ${JSON.stringify(shown.slice(0, 500))}`)
  }
  return { set, language: page.endsWith('.md') ? 'Chinese' : 'English', isTrue, covered, failed: lane.reviewError }
}

function share(claims) {
  const covered = claims.filter((claim) => claim.covered).length
  return `${covered} of ${claims.length} (${((100 * covered) / claims.length).toFixed(1)}%)`
}

async function rates(title, sets, askModel) {
  const { book, dispose } = await web.openBook({ askModel })
  const judged = []
  for (const set of sets) for (const claim of readClaims(set)) judged.push(await judge(book, set, claim))
  await dispose()
  const heldOut = judged.filter(({ set }) => set.startsWith('held-out'))
  const groups = {
    ...Object.groupBy(judged, ({ set }) => set),
    ...Object.groupBy(heldOut, ({ language }) => `held out, ${language}`),
    'held out, all': heldOut,
  }
  table(
    title,
    Object.entries(groups).map(([set, claims]) => ({
      set,
      'true claims (target: 90% or more)': share(claims.filter(({ isTrue }) => isTrue)),
      'near misses (target: 2% or less)': share(claims.filter(({ isTrue }) => !isTrue)),
      'failed reviews': claims.filter(({ failed }) => failed).length,
    })),
  )
}

try {
  execFileSync('tar', ['xzf', join(data, 'manuals/zh-manuals.tar.gz'), '-C', manuals.root])
  const sets = readdirSync(SETS)
  await rates('Claims covered, by words alone', sets)
  if (REVIEW_BASE_URL) {
    const heldOut = sets.filter((set) => set.startsWith('held-out'))
    await rates(`Claims covered, reviewed by ${REVIEW_MODEL}`, heldOut, askService)
    console.log(`Bytes sent for a claim: median ${percentile(promptBytes, 0.5)}, most ${Math.max(...promptBytes)}`)
  }
} finally {
  manuals.remove()
  web.close()
}
