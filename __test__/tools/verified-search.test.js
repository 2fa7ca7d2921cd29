import { createHash } from 'node:crypto'
import { messagesReply } from '../support/model.js'
import { until } from '../support/scratch.js'
import { json, MESSAGES_API, redirect, SEARCH_API, webPerTest } from '../support/web.js'

const world = webPerTest()
const GATEWAY = 'https://gateway.example/v1'
const ACME = { url: 'https://acme.example/pricing', title: 'Pricing' }

async function search(args, config, env) {
  const book = await world.open({ config: { search: config }, env })
  return book.call('verified_search', { query: 'acme pro price', ...args })
}
const bodiesTo = (url) => world.web.requestsTo(url).map(({ body }) => JSON.parse(body))
const inTurn =
  (...replies) =>
  () =>
    replies.shift()
const providerError = (text) => ({ code: 'VERIFIED_SEARCH_PROVIDER_ERROR', message: expect.stringContaining(text) })

describe('excerpts', () => {
  test('are exact slices of the page, with its hash and UTF-16 offsets', async () => {
    const filler = Array.from({ length: 200 }, (_, n) => `😀 第${n}段，与问题无关的内容。`)
    const lines = [...filler, 'Acme Pro price: 每月20元', ...filler]
    world.web.sites[ACME.url] = { type: 'text/plain', body: lines.join('  \r\n\r\n') }
    world.web.search = () => [{ ...ACME, age: '2026-03-05T00:00:00Z' }]
    const { sources, backend } = await search()
    const [{ evidence, ...source }] = sources
    const text = lines.join('\n')
    expect(backend).toBe('deepseek')
    expect(source).toMatchObject({
      ...ACME,
      publishedAt: '2026-03-05T00:00:00Z',
      textOrigin: 'fetched',
      snippetOrigin: 'fetched',
    })
    expect(source.snippet).toContain('每月20元')
    expect(evidence).toMatchObject({ finalUrl: ACME.url, route: 'proxy' })
    expect(evidence.excerpt).toBe(text.slice(evidence.excerptStart, evidence.excerptEnd))
    expect(evidence.contentSha256).toBe(createHash('sha256').update(text).digest('hex'))
    expect(new Date(evidence.retrievedAt).toISOString()).toBe(evidence.retrievedAt)
  })

  test('a slow or failed page costs only its own, and the rest say where their text is from', async () => {
    Object.assign(world.web.sites, {
      [ACME.url]: '<p>Acme Pro costs $20.</p>',
      'https://slow.example/': () => undefined,
    })
    world.web.search = () => [
      { url: 'https://slow.example/', excerpt: 'Provider words' },
      { url: 'https://gone.example/', title: 'Only a title' },
      { ...ACME, excerpt: 'About $20' },
    ]
    const { sources } = await search({}, { excerptTimeoutMs: 5000 })
    expect(sources).toMatchObject([
      { textOrigin: 'provider', snippet: 'Provider words', fetchError: expect.stringContaining('FETCH_TIMEOUT') },
      { textOrigin: 'absent', fetchError: expect.stringContaining('HTTP 404') },
      {
        textOrigin: 'fetched',
        snippet: 'About $20',
        snippetOrigin: 'provider',
        evidence: { excerpt: 'Acme Pro costs $20.' },
      },
    ])
  })

  test('pages are opened at once', async () => {
    const urls = ['a', 'b', 'c', 'd'].map((name) => `https://${name}.example/`)
    const allAsked = () => until('every page', () => urls.every((url) => world.web.requestsTo(url).length > 0))
    for (const url of urls) world.web.sites[url] = () => allAsked().then(() => '<p>Unrelated words</p>')
    world.web.search = () => urls.map((url) => ({ url }))
    const { sources } = await search()
    expect(sources).toMatchObject(urls.map(() => ({ matchesQuery: false, evidence: { excerpt: 'Unrelated words' } })))
  })

  test('a page is fetched as listed, over HTTPS, and shown without its secrets', async () => {
    world.web.sites[ACME.url] = '<p>Acme Pro</p>'
    world.web.search = () => [{ url: 'http://acme.example/pricing?code=600519&password=hunter2&utm_medium=x' }]
    const result = await search()
    expect(world.web.requests.at(-1).url).toBe(`${ACME.url}?code=600519&password=hunter2`)
    expect(result.sources[0].evidence.finalUrl).toBe(`${ACME.url}?code=600519`)
    expect(JSON.stringify(result)).not.toMatch(/hunter2|utm_/)
  })
})

describe('the Search API', () => {
  test('gets the allowlist, which is enforced here too, before the cut', async () => {
    const inside = ['a', 'b', 'c'].map((path) => ({ url: `https://acme.example/${path}` }))
    world.web.search = () => [{ url: 'https://other.example/' }, ...inside]
    const result = await search({ allowed_domains: ['ACME.example', 'gov.example'] }, { maxResults: 2 })
    expect(bodiesTo(SEARCH_API)[0].query).toBe('acme pro price site:acme.example OR site:gov.example')
    expect(world.web.requests[0].headers.authorization).toBe('Bearer test-key')
    expect(result).toMatchObject({ sources: inside.slice(0, 2), truncated: true, filteredOut: 1 })
    expect(world.web.requestsTo('https://other.example')).toEqual([])
  })

  test('splits a long allowlist, and leaves a long query to the Messages route', async () => {
    const domains = Array.from({ length: 20 }, (_, n) => `site-${n}.example`)
    expect(await search({ allowed_domains: domains })).toMatchObject({ backend: 'deepseek', sources: [] })
    const named = bodiesTo(SEARCH_API).flatMap(({ query }) => query.match(/site-\d+\.example/g))
    expect(named.toSorted()).toEqual(domains.toSorted())
    expect((await search({ query: '问'.repeat(128) })).backend).toBe('deepseek')
    expect((await search({ query: '问'.repeat(129) })).backend).toBe('messages')
  })

  test('may cut a snippet inside an emoji', async () => {
    world.web.search = () => [{ ...ACME, excerpt: '\\ud83d 😀 \ud83d' }]
    expect((await search()).sources[0].snippet).toBe('\\ud83d 😀 \ufffd')
  })

  test('is asked only once where it does not exist', async () => {
    world.web.sites[SEARCH_API] = { status: 404 }
    const book = await world.open()
    for (const query of ['one', 'two']) expect((await book.call('verified_search', { query })).backend).toBe('messages')
    expect(world.web.requests.map(({ url }) => url)).toEqual([SEARCH_API, MESSAGES_API, MESSAGES_API])
  })

  test('is retried after the wait that it asks for, a bounded number of times', async () => {
    const times = []
    const replies = inTurn({ status: 429, headers: { 'retry-after': '1' } }, json({ results: [ACME] }))
    world.web.sites[SEARCH_API] = () => times.push(performance.now()) && replies()
    expect((await search()).sources).toMatchObject([ACME])
    expect(times[1] - times[0]).toBeGreaterThan(990)

    world.web.sites[SEARCH_API] = { status: 503 }
    await expect(search()).rejects.toMatchObject(providerError('HTTP 503'))
    world.web.sites[SEARCH_API] = { status: 429, headers: { 'retry-after': '3600' } }
    await expect(search()).rejects.toMatchObject(providerError('retry after 3600 s'))
    expect(bodiesTo(SEARCH_API)).toHaveLength(2 + 3 + 1)
  })

  test.each([
    [402, 'Insufficient Balance', /Insufficient Balance.*Top up/],
    [401, 'Your api key: test-key is invalid', /key: \[key\] is invalid.*DEEPSEEK_API_KEY/],
  ])('HTTP %i shows the reason and is not retried', async (status, message, expected) => {
    world.web.sites[SEARCH_API] = json({ error: { message, type: 'error', code: null } }, { status })
    await expect(search()).rejects.toThrow(expected)
    expect(world.web.requests).toHaveLength(1)
  })
})

describe('the Messages route', () => {
  const endpoint = `${GATEWAY}/messages`
  const viaGateway = (reply, args) => {
    world.web.sites[endpoint] = reply
    return search(args, { maxExcerpts: 0 }, { DEEPSEEK_SEARCH_BASE_URL: `${GATEWAY}/` })
  }
  const results = (content) => ({ type: 'web_search_tool_result', content })
  const hit = { type: 'web_search_result', ...ACME, page_age: null }
  const failed = { type: 'web_search_tool_result_error', error_code: 'too_many_requests' }

  test('sends the documented request, and drops only the bad URL of a reply', async () => {
    const reply = messagesReply([{ url: '/relative' }, { ...ACME, excerpt: 'Cited', age: '2 days ago' }])
    const result = await viaGateway(json(reply), { allowed_domains: ['Acme.example'] })
    expect(result.sources).toMatchObject([
      { ...ACME, snippet: 'Cited', publishedAt: '2 days ago', textOrigin: 'provider' },
    ])
    expect(result.filteredOut).toBe(1)
    expect(world.web.requests).toMatchObject([
      { headers: { 'x-api-key': 'test-key', authorization: 'Bearer test-key', 'anthropic-version': '2023-06-01' } },
    ])
    expect(bodiesTo(endpoint)[0]).toEqual({
      model: 'deepseek-v4-flash',
      max_tokens: 4096,
      messages: [{ role: 'user', content: [{ type: 'text', text: expect.stringContaining('acme pro price') }] }],
      tools: [{ type: 'web_search_20250305', name: 'web_search', max_uses: 5, allowed_domains: ['acme.example'] }],
    })
  })

  test('keeps results beside an error, and reports an error in either position', async () => {
    const partial = await viaGateway(
      json({ content: [null, { type: 'thinking' }, results([hit, null]), results(failed)] }),
    )
    expect(partial).toMatchObject({ sources: [ACME], warnings: [expect.stringContaining('too_many_requests')] })
    for (const content of [failed, [failed]]) {
      await expect(viaGateway(json({ content: [results(content)] }))).rejects.toMatchObject(
        providerError('too_many_requests'),
      )
    }
  })

  test('goes on after a pause, but not for ever', async () => {
    const paused = { content: [{ type: 'server_tool_use', id: 'one', name: 'web_search' }], stop_reason: 'pause_turn' }
    expect((await viaGateway(inTurn(json(paused), json({ content: [results([hit])] })))).sources).toMatchObject([ACME])
    expect(bodiesTo(endpoint)[1].messages[1]).toEqual({ role: 'assistant', content: paused.content })
    await expect(viaGateway(json(paused))).rejects.toMatchObject(providerError('no search results'))
  })

  test('never mines prose, and never follows a redirect with the key', async () => {
    const prose = json({ content: [{ type: 'text', text: `See ${ACME.url}` }] })
    await expect(viaGateway(prose)).rejects.toMatchObject(providerError('did not search'))
    await expect(viaGateway(redirect('https://other.example/', 307))).rejects.toMatchObject(providerError('HTTP 307'))
    expect(world.web.requestsTo('https://other.example')).toEqual([])
  })
})

test.each([
  ['INVALID_QUERY', { query: ' \n' }, {}],
  ['INVALID_QUERY', { query: 'x'.repeat(4097) }, {}],
  ['INVALID_FILTER', { allowed_domains: [] }, {}],
  ['INVALID_CONFIG', {}, { baseURL: 'http://gateway.example/v1' }],
  ['INVALID_CONFIG', {}, { baseURL: 'https://me:pw@gateway.example/v1' }],
  ['INVALID_CONFIG', {}, { apiKey: '密钥' }],
  ['CREDENTIAL_MISSING', {}, { apiKey: '', apiKeyEnv: 'SOURCEBOOK_UNSET_KEY' }],
  ['CREDENTIAL_MISSING', {}, { backend: 'host' }],
])('%s is raised before anything is sent (case %#)', async (code, args, config) => {
  await expect(search(args, config)).rejects.toMatchObject({ code: `VERIFIED_SEARCH_${code}` })
  expect(world.web.requests).toEqual([])
})

test('a silent provider runs into the time limit, or is cancelled', async () => {
  world.web.sites[SEARCH_API] = () => undefined
  await expect(search({}, { searchTimeoutMs: 100 })).rejects.toMatchObject(providerError('timed out'))
  const book = await world.open()
  await expect(book.call('verified_search', { query: 'q' }, { signal: AbortSignal.timeout(50) })).rejects.toMatchObject(
    {
      code: 'VERIFIED_SEARCH_ABORTED',
    },
  )
})
