// The speed of verified_research, through `book.call` and a loopback proxy that plays the web and the search provider.
// A scripted model reviews the claims, so a real model's time comes on top.
//
// The large page is generated, with its six answers 80% of the way down. CPU time is the whole process's, so it
// includes the fetch, the reading of the HTML, the stored copy and the proxy's own work. The plugin that this tool
// replaces is not run: it needs 115 s for one such claim, and 1.6 s for the four lanes.
import { setTimeout as sleep } from 'node:timers/promises'
import { replyTo } from '../__test__/support/reviewer.js'
import { startWeb } from '../__test__/support/web.js'
import { longestStall, percentile, table, timed } from './measure.js'

const web = await startWeb()
const verdicts = {}
let reviewMs = 0
const { book, dispose } = await web.openBook({ askModel: ({ user }) => sleep(reviewMs, replyTo(user, verdicts)) })
const research = (args) => book.call('verified_research', { query: 'benchmark', ...args })
const median = (values) => percentile(values, 0.5)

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
      for (const [n, name] of names.entries()) verdicts[claim(name, n)] = ['stated', `${700 + n}`]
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
  reviewMs = 300
  const [unrelated, close] = ['Nothing of use is here.', 'Ask Acme for a price.']
  for (const [results, text] of [
    [1, unrelated],
    [3, unrelated],
    [8, unrelated],
    [8, close],
  ]) {
    web.search = async (query) => {
      await sleep(300)
      const urls = Array.from({ length: results }, (_, n) => `https://site${n}.example/${query.replaceAll(' ', '-')}`)
      for (const url of urls) web.sites[url] = { body: `<p>${text}</p>`, delayMs: 50 }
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
      'each search is followed by a review of 300 ms': runs[0].value.lanes[0].claims[0].reviewed,
      'pages read': runs[0].value.lanes.reduce((sum, lane) => sum + lane.fetchCount - lane.fetchErrorCount, 0),
      'first call ms': runs[0].ms,
      'median ms (target: 800 or less)': median(runs.map(({ ms }) => ms)),
    })
  }
  table('Four open lanes, two searches each: searches of 300 ms, pages of 50 ms', rows)
}

try {
  await largePages()
  await openLanes()
} finally {
  await dispose()
  web.close()
}
