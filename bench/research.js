// verified_research, through `book.call` and a loopback proxy that plays the web and the search provider.
//
// Rates: each claim in data/claims-*.tsv is asked alone, with its page as the seed. The claims and their labels
// are model-written. A label other than `true` names what makes the claim a near miss. Articles are served as
// HTML and manuals as Markdown. `--list` prints each wrong verdict.
//
// Speed: the page is generated, with its six answers 80% of the way down. CPU time is the whole process's, so it
// includes the fetch, the reading of the HTML, the stored copy and the proxy's own work. The plugin that this tool
// replaces is not run: it needs 115 s for one such claim, and 1.6 s for the four lanes.
import { execFileSync } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { gunzipSync } from 'node:zlib'
import { makeScratch } from '../__test__/support/scratch.js'
import { startWeb } from '../__test__/support/web.js'
import { dataFolder, longestStall, percentile, table, timed } from './measure.js'

const data = dataFolder()
const web = await startWeb()
const { book, dispose } = await web.openBook()
const research = (args) => book.call('verified_research', { query: 'benchmark', ...args })
const median = (values) => percentile(values, 0.5)

function readClaims(file) {
  const [, ...rows] = readFileSync(new URL(`data/${file}`, import.meta.url), 'utf8')
    .trim()
    .split('\n')
  return rows.map((row) => row.split('\t')).map(([page, label, query, phrases]) => ({ page, label, query, phrases }))
}

function loadPage(page, manuals) {
  if (page.endsWith('.md')) return { type: 'text/markdown; charset=utf-8', body: readFileSync(join(manuals, page)) }
  const folder = join(data, 'articles/html')
  const file = readdirSync(folder).find((name) => name.startsWith(page))
  return { type: 'text/html; charset=utf-8', body: gunzipSync(readFileSync(join(folder, file))) }
}

async function isCovered({ page, label, query, phrases }, manuals) {
  const url = `https://pages.example/${encodeURIComponent(page).replaceAll(/\W/g, '')}`
  web.sites[url] ??= loadPage(page, manuals)
  const result = await research({ seed_urls: [url], claims: [{ query, evidence_must_include: phrases?.split('|') }] })
  const covered = result.allClaimsCovered
  if (process.argv.includes('--list') && covered !== (label === 'true')) {
    const { detail, nearest } = result.lanes[0].claims[0]
    const shown = covered ? result.sources[0].evidence.excerpt : `${detail} ${nearest?.text ?? ''}`
    console.error(`${label}: ${query} ${phrases ?? ''}\n    ${JSON.stringify(shown.slice(0, 500))}`)
  }
  return covered
}

async function rates() {
  const scratch = makeScratch()
  execFileSync('tar', ['xzf', join(data, 'manuals/zh-manuals.tar.gz'), '-C', scratch.root])
  const judged = []
  for (const file of readdirSync(new URL('data', import.meta.url)).filter((name) => name.startsWith('claims-'))) {
    for (const claim of readClaims(file)) judged.push({ ...claim, file, covered: await isCovered(claim, scratch.root) })
  }
  scratch.remove()
  const share = (claims) => {
    const covered = claims.filter((claim) => claim.covered).length
    return `${covered} of ${claims.length} (${((100 * covered) / claims.length).toFixed(1)}%)`
  }
  const groups = {
    ...Object.groupBy(judged, ({ file }) => file),
    ...Object.groupBy(judged, ({ page }) => (page.endsWith('.md') ? 'Chinese manuals' : 'English articles')),
    all: judged,
  }
  table(
    'Claims covered',
    Object.entries(groups).map(([set, claims]) => ({
      set,
      'true claims (target: 90% or more)': share(claims.filter(({ label }) => label === 'true')),
      'near misses (target: 2% or less)': share(claims.filter(({ label }) => label !== 'true')),
    })),
  )
}

const MANUALS = {
  English: {
    filler: (n) =>
      `<h2>Section ${n}</h2><p>The Acme worker ${n} reads its <a href="/q/${n}">queue</a> and retries each request ` +
      `after ${n % 60} seconds. The default limit depends on the size of the cache and on the port in use.</p>` +
      `<ul><li>Logs are rotated when they reach ${n % 90} MB.</li><li>Operators can change the timeout.</li></ul>`,
    fact: (name, n) => `<p>The default timeout of the ${name} gateway is ${700 + n} seconds.</p>`,
    claim: (name, n) => `The ${name} gateway has a default timeout of ${700 + n} seconds`,
  },
  Chinese: {
    filler: (n) =>
      `<h2>第 ${n} 节</h2><p>工作线程 ${n} 读取<a href="/q/${n}">任务队列</a>，并在 ${n % 60} 秒之后重试每个请求。` +
      `默认的上限取决于缓存的大小和所用的端口。</p><ul><li>日志达到 ${n % 90} MB 时轮转。</li><li>管理员可以修改超时时间。</li></ul>`,
    fact: (name, n) => `<p>${name} 网关的默认超时时间为 ${700 + n} 秒。</p>`,
    claim: (name, n) => `${name} 网关默认超时是 ${700 + n} 秒`,
  },
}

async function largePages() {
  const names = ['Altair', 'Bellatrix', 'Capella', 'Deneb', 'Electra', 'Fomalhaut']
  const rows = []
  for (const [language, { filler, fact, claim }] of Object.entries(MANUALS)) {
    for (const kib of [200, 512, 2048]) {
      const count = Math.floor((kib * 1024 - 1024) / Buffer.byteLength(filler(9999)))
      const sections = Array.from({ length: count }, (_, n) => filler(n))
      sections.splice(count * 0.8, 0, ...names.map(fact))
      const url = `https://manual.example/${language}/${kib}`
      // Half have a scope and a phrase, as the replaced plugin demands.
      const scoped = (query, n) => ({ query, evidence_must_include: [`${700 + n}`], scope: { must_include: ['MB'] } })
      const claims = names.map(claim).map((query, n) => (n % 2 ? query : scoped(query, n)))
      const [runs, stalls] = [[], []]
      for (let round = 0; round < 5; round++) {
        web.sites[url] = { type: 'text/html; charset=utf-8', body: Buffer.from(`<p>${round}</p>${sections.join('')}`) }
        stalls.push(
          await longestStall(async () => runs.push(await timed(() => research({ seed_urls: [url], claims })))),
        )
        if (!runs[round].value.allClaimsCovered) throw new Error(`a claim on ${url} stayed open`)
      }
      rows.push({
        page: `${language}, ${kib} KiB`,
        'CPU ms (target: under 300 at 2 MiB)': median(runs.map(({ cpuMs }) => cpuMs)),
        'wall ms': median(runs.map(({ ms }) => ms)),
        'event loop stall ms (target: 20 or less)': median(stalls),
      })
    }
  }
  table('Six claims on one page, median of 5', rows)
}

async function openLanes() {
  const rows = []
  for (const results of [1, 3, 8]) {
    web.search = async (query) => {
      await sleep(300)
      const urls = Array.from({ length: results }, (_, n) => `https://site${n}.example/${query.replaceAll(' ', '-')}`)
      for (const url of urls) web.sites[url] = { body: '<p>Nothing of use is here.</p>', delayMs: 50 }
      return urls.map((url) => ({ url, title: 'A page' }))
    }
    const lanes = [1, 2, 3, 4].map((n) => ({
      query: `lane ${n}`,
      gap_query: `gap ${n}`,
      required_claims: ['Acme price'],
    }))
    const runs = []
    for (let round = 0; round < 5; round++) runs.push(await timed(() => research({ lanes })))
    rows.push({
      'results per search': results,
      'pages read': runs[0].value.lanes.reduce((sum, lane) => sum + lane.fetchCount - lane.fetchErrorCount, 0),
      'first call ms': runs[0].ms,
      'median ms (target: 800 or less)': median(runs.map(({ ms }) => ms)),
    })
  }
  table('Four open lanes, two searches each: searches of 300 ms, pages of 50 ms', rows)
}

try {
  await rates()
  if (!process.argv.includes('--list')) await largePages().then(openLanes)
} finally {
  await dispose()
  web.close()
}
