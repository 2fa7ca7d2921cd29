// `verified_search` and `kb_add_url` on a loopback web, and the filter on sources.
//
// The provider answers in 300 ms and each page in 50 ms, so 350 ms is the floor of a search that opens its results.
// Pages are the saved articles of the data folder. The peer is the same job in plain Node: it is spared the network,
// and so is charged only the floor plus reading each page with linkedom. Times are medians of wall time.
import assert from 'node:assert/strict'
import { globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { gunzipSync } from 'node:zlib'
import { parseHTML } from 'linkedom'
import { sourcebook } from '../__test__/support/cli.js'
import { startHost } from '../__test__/support/host.js'
import { startWeb } from '../__test__/support/web.js'
import { filterSources } from '../index.js'
import { dataFolder, longestStall, race, table } from './measure.js'

const [SEARCH_MS, PAGE_MS] = [300, 50]
const QUERY = 'what the company said about the new price'

const articles = globSync(join(dataFolder(), 'articles/html/*.html.gz'))
  .toSorted()
  .map((path) => gunzipSync(readFileSync(path)))
const bySize = articles.toSorted((a, b) => a.length - b.length)
const middle = bySize.length >> 1
const SETS = { 'median-sized': bySize.slice(middle - 4, middle + 4), largest: bySize.slice(-8) }

async function searchInNode(pages) {
  await sleep(SEARCH_MS + PAGE_MS)
  const words = QUERY.split(' ')
  const score = (text) => words.filter((word) => text.includes(word)).length
  return pages.map((page) => {
    const paragraphs = Array.from(parseHTML(page.toString()).document.querySelectorAll('p'), (one) => one.textContent)
    return paragraphs.toSorted((a, b) => score(b) - score(a))[0]
  })
}

const web = await startWeb()
const scratch = await web.openBook()
const host = await startHost({ env: { ...web.env, DEEPSEEK_SEARCH_BASE_URL: undefined } })
try {
  const session = await host.newSession()
  const env = { ...web.env, DEEPSEEK_API_KEY: 'test-key' }
  const everywhere = (tool, argsFor) => ({
    'library ms': (round) => scratch.book.call(tool, argsFor(`library${round}`)),
    'command line ms': async (round) =>
      assert.equal(
        (await sourcebook(scratch, ['call', tool, JSON.stringify(argsFor(`cli${round}`))], { env })).code,
        0,
      ),
    'whole turn in the host ms': async (round) =>
      assert.doesNotMatch(await host.callTool(session, tool, argsFor(`host${round}`)), /^Error/),
  })
  const [searches, clips] = [[], []]
  for (const [name, pages] of Object.entries(SETS)) {
    const urls = pages.map((_, index) => `https://site${index}.example/`)
    for (const [index, url] of urls.entries()) web.sites[url] = { body: pages[index], delayMs: PAGE_MS }
    web.search = () => sleep(SEARCH_MS).then(() => urls.map((url) => ({ url })))
    const search = () => scratch.book.call('verified_search', { query: QUERY })
    const { sources } = await search()
    // Before the peer runs, whose garbage would stall the loop.
    const stall = await longestStall(search)
    searches.push({
      pages: `8 ${name}, ${Math.round(Buffer.concat(pages).length / 1024)} KB in all`,
      excerpts: sources.filter(({ evidence }) => evidence).length,
      ...(await race(
        { ...everywhere('verified_search', () => ({ query: QUERY })), 'plain Node ms': () => searchInNode(pages) },
        3,
      )),
      'longest stall ms (target 20)': stall,
      'plain Node’s stall ms': await longestStall(() => searchInNode(pages)),
    })
    const clip = everywhere('kb_add_url', (copy) => ({ url: `${urls.at(-1)}?copy=${copy}` }))
    clips.push({ page: `${Math.round(pages.at(-1).length / 1024)} KB`, ...(await race(clip, 3)) })
  }
  table(`verified_search (floor ${SEARCH_MS + PAGE_MS} ms)`, searches)
  table(`kb_add_url (floor ${PAGE_MS} ms)`, clips)
} finally {
  await host.dispose()
  await scratch.dispose()
  web.close()
}

const domains = Array.from({ length: 20 }, (_, index) => `site${index}.example`)
const listed = Array.from({ length: 1000 }, (_, index) => ({
  url: `https://www.site${index % 40}.example/docs/${index}?id=${index}&utm_source=feed&token=abc#top`,
  title: `Page ${index}`,
}))

function filterInNode() {
  const kept = new Map()
  for (const source of listed) {
    const url = new URL(source.url)
    url.hash = ''
    for (const name of Array.from(url.searchParams.keys()))
      if (/^utm_|token$/i.test(name)) url.searchParams.delete(name)
    const isAllowed = domains.some((domain) => url.hostname === domain || url.hostname.endsWith(`.${domain}`))
    if (isAllowed && !kept.has(url.href)) kept.set(url.href, { ...source, url: url.href })
  }
  return [...kept.values()]
}

assert.deepEqual(filterSources(listed, domains).sources, filterInNode())
table('Sanitising and filtering 1,000 sources against 20 domains', [
  await race({ 'filterSources ms': () => filterSources(listed, domains), 'plain Node ms': filterInNode }, 51),
])
