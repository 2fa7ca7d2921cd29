// The fetcher that every web tool shares, reached through a JSON tool and through a search.
import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:net'
import { brotliCompressSync, deflateSync, gzipSync, zstdCompressSync } from 'node:zlib'
import { json, redirect, webPerTest } from '../support/web.js'

const world = webPerTest()
const FEED = 'https://acme.example/feed'
const ROWS = [{ id: 'a' }]
/** 放假通知 in GBK. */
const GBK = Buffer.from('b7c5bcd9cda8d6aa', 'hex')

async function project(reply, { url = FEED, signal, nested, ...options } = {}) {
  world.web.sites[FEED] = reply
  const book = await world.open(options)
  const args = {
    source_url: url,
    allowed_domains: ['acme.example'],
    array_pointer: '',
    project: [{ name: 'id', pointer: '/id' }],
    nested,
  }
  return book.call('verified_json_projection', args, { signal })
}

async function sourceFor(reply, search) {
  world.web.sites['https://acme.example/page'] = reply
  world.web.search = () => [{ url: 'https://acme.example/page' }]
  const book = await world.open({ config: { search } })
  return (await book.call('verified_search', { query: 'notice' })).sources[0]
}

const fetchError = (code) => ({ code: `VERIFIED_RESEARCH_FETCH_${code}` })
const bytes = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)))

test.each([0, 1, 20_000])('a feed of %i rows arrives whole and in order', async (length) => {
  const rows = Array.from({ length }, (_, index) => ({ id: `第 ${index} 行,\n]` }))
  const { projection } = await project(json(rows))
  expect(projection.rows).toEqual(rows.map((values, sourceIndex) => ({ sourceIndex, values })))
})

test('so do nested rows, however many one row has', async () => {
  const partsOf = (length) => Array.from({ length }, (_, index) => ({ id: `第 ${index},{"sourceIndex":,{` }))
  const rows = [1, 9000, 0, 5000, 2].map((length) => ({ id: `${length}`, parts: partsOf(length) }))
  const nested = { array_pointer: '/parts', project: [{ name: 'id', pointer: '/id' }] }
  const { projection } = await project(json(rows), { nested })
  const read = ({ values, nested: own }) => ({ ...values, parts: own.rows.map((row) => row.values) })
  expect(projection.rows.map(read)).toEqual(rows)
})

test('follows redirects within the allowlist, over HTTPS, sending no cookie and showing no secret', async () => {
  world.web.sites['https://www.acme.example/feed'] = json(ROWS)
  const moved = { status: 301, headers: { location: 'http://www.acme.example/feed?sig=s3cret', 'set-cookie': 'a=1' } }
  expect(await project(moved, { url: `${FEED}?key=gdp&api_key=s3cret` })).toEqual({
    sourceUrl: `${FEED}?key=gdp`,
    finalUrl: 'https://www.acme.example/feed',
    retrievedAt: expect.any(String),
    route: 'proxy',
    projection: expect.objectContaining({ rows: [{ sourceIndex: 0, values: ROWS[0] }] }),
  })
  const [first, second] = world.web.requests
  expect([first.url, second.url]).toEqual([
    `${FEED}?key=gdp&api_key=s3cret`,
    'https://www.acme.example/feed?sig=s3cret',
  ])
  expect(Object.keys(second.headers).toSorted()).toEqual(['accept', 'accept-encoding', 'host', 'user-agent'])
})

test.each([
  ['REDIRECT_ERROR', redirect('https://other.example/')],
  ['REDIRECT_ERROR', redirect('/feed')],
  ['REDIRECT_ERROR', ({ url }) => redirect(`/feed?n=${url.length}${url.split('=')[1]}`)],
  ['REDIRECT_ERROR', redirect('https://me:pw@acme.example/x')],
  ['REDIRECT_ERROR', { status: 302 }],
  ['URL_ERROR', redirect('https://acme.example:8443/')],
  ['PENDING', { status: 202 }],
  ['HTTP_ERROR', { status: 206 }],
  ['HTTP_ERROR', { status: 403 }],
  ['SIZE_ERROR', (_, response) => void response.writeHead(200, { 'content-length': 2 ** 26 + 1 }).write('[')],
  [
    'NETWORK_ERROR',
    (_, response) => void response.writeHead(200, { 'content-length': 99 }).write('[]', () => response.destroy()),
  ],
])('fails with %s, and goes nowhere else (case %#)', async (code, reply) => {
  const error = await project(reply, { url: `${FEED}?token=s3cret` }).catch((thrown) => thrown)
  expect(error).toMatchObject(fetchError(code))
  expect(error.message).not.toMatch(/s3cret|:pw/)
  expect(new Set(world.web.tunnels.map(({ target }) => target))).toEqual(new Set(['acme.example:443']))
})

test.each(['http://acme.example/feed', 'https://other.example/', 'https://acme.example:444/', 'acme.example/feed'])(
  'refuses %s without a request',
  async (url) => {
    await expect(project(json(ROWS), { url })).rejects.toMatchObject(fetchError('URL_ERROR'))
    expect(world.web.tunnels).toEqual([])
  },
)

test('the guard holds behind a proxy, at every hop', async () => {
  const { fetchError: error } = await sourceFor(redirect('https://printer.local/'))
  expect(error).toMatch(/SSRF_BLOCKED.*intranetHosts/)
  expect(world.web.tunnels.map(({ target }) => target)).not.toContain('printer.local:443')
})

test('a certificate must be trusted, and be for the name', async () => {
  await expect(project(json(ROWS), { env: { NODE_EXTRA_CA_CERTS: '' } })).rejects.toThrow(
    /NETWORK_ERROR.*NODE_EXTRA_CA_CERTS/,
  )
  world.web.certifiedName = () => 'other.example'
  await expect(project(json(ROWS))).rejects.toMatchObject(fetchError('NETWORK_ERROR'))
  expect(world.web.requests).toEqual([])
})

test('a proxy gets its password, and no message does', async () => {
  const withPassword = (url) => ({ env: { HTTPS_PROXY: '', all_proxy: url.replace('//', '//me:p%40ss@') } })
  await project(json(ROWS), withPassword(world.web.url))
  expect(world.web.tunnels[0].headers['proxy-authorization']).toBe(`Basic ${btoa('me:p@ss')}`)
  world.web.refusesTunnels = true
  const error = await project(json(ROWS), withPassword(world.web.url)).catch((thrown) => thrown)
  expect(error).toMatchObject(fetchError('NETWORK_ERROR'))
  expect(error.message).toContain('proxy')
  expect(error.message).not.toMatch(/p(%40|@)ss/)
})

test('a SOCKS proxy is handed the name, not an address', async () => {
  const names = []
  const socks = createServer(async (socket) => {
    socket.on('error', () => socket.destroy())
    await once(socket, 'data')
    socket.write(Buffer.from([5, 0]))
    const [request] = await once(socket, 'data')
    names.push(request.subarray(5, -2).toString())
    socket.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]))
    world.web.accept(socket)
  })
  await once(socks.listen(0, '127.0.0.1'), 'listening')
  const env = { HTTPS_PROXY: `socks5://127.0.0.1:${socks.address().port}` }
  const { route } = await project(json(ROWS), { env }).finally(() => socks.close())
  expect([route, names]).toEqual(['proxy', ['acme.example']])
})

test('retries a passing failure', async () => {
  const replies = [{ status: 503, headers: { 'retry-after': new Date(0).toUTCString() } }, json(ROWS)]
  expect((await project(() => replies.shift())).projection.matchCount).toBe(1)
})

test('a body that never ends runs into the time limit, and cancelling hangs up', async () => {
  const endless = (_, response) => void response.write('[')
  await expect(project(endless, { config: { search: { researchTimeoutMs: 200 } } })).rejects.toMatchObject(
    fetchError('TIMEOUT'),
  )
  const stop = new AbortController()
  let closed
  const cancelling = (_, response) => {
    closed = once(response, 'close')
    stop.abort()
  }
  await expect(project(cancelling, { signal: stop.signal })).rejects.toMatchObject(fetchError('ABORTED'))
  await closed
})

test.each([
  ['gzip', gzipSync],
  ['deflate', deflateSync],
  ['br', brotliCompressSync],
  ['zstd', zstdCompressSync],
])('decompresses %s within the limit', async (coding, compress) => {
  const page = (text) => ({ headers: { 'content-encoding': coding }, body: compress(`<p>${text}</p>`) })
  expect((await sourceFor(page('A notice'), { maxPageBytes: 1000 })).snippet).toBe('A notice')
  expect((await sourceFor(page('a'.repeat(1000)), { maxPageBytes: 1000 })).fetchError).toMatch(
    /SIZE_ERROR.*maxPageBytes/,
  )
})

test.each([
  ['text/html; charset=GBK', bytes('<p>', GBK), '放假通知'],
  ['text/html', bytes('<meta charset=gb2312><p>', GBK), '放假通知'],
  ['text/html', bytes('<meta http-equiv=content-type content="charset=gbk"><p>', GBK), '放假通知'],
  ['text/plain; charset=Shift_JIS', Buffer.from('82a8926d82e782b9', 'hex'), 'お知らせ'],
  ['text/html; charset=us-ascii', '<p>A notice', 'A notice'],
  ['text/html; charset=utf-8', bytes('<p>通知', [0xff]), '通知\ufffd'],
  ['text/csv', 'kind,day\nnotice,5', 'notice,5'],
  ['application/rss+xml', '<rss><channel><item><title>A notice</title></item></channel></rss>', 'A notice'],
])('reads %s as a browser does (case %#)', async (type, body, text) => {
  expect((await sourceFor({ type, body })).evidence.excerpt).toContain(text)
})

test('names a type that has no text', async () => {
  expect((await sourceFor({ type: 'image/png', body: 'x' })).fetchError).toMatch(/CONTENT_ERROR.*image\/png/)
})

test.each(['application/geo+json', 'application/vnd.api+json', 'text/plain', null])(
  'takes a feed served as %s',
  async (type) => {
    expect((await project(json(ROWS, { type }))).projection.matchCount).toBe(1)
  },
)

test('hashes a feed as UTF-8, whatever it was served in', async () => {
  const text = '[{"id":"放假通知"}]'
  const served = [
    { type: 'application/json; charset="gbk"', body: bytes('[{"id":"', GBK, '"}]') },
    { type: 'application/json', body: Buffer.from(`\ufeff${text}`, 'utf16le') },
    { type: 'application/json; charset=iso-8859-1', body: `\ufeff${text}` },
  ]
  for (const reply of served) {
    expect((await project(reply)).projection).toMatchObject({
      evidenceSha256: createHash('sha256').update(text).digest('hex'),
      rows: [{ values: { id: '放假通知' } }],
    })
  }
})

test('tells a page that is no feed from a broken feed', async () => {
  await expect(project('<p>Sign in')).rejects.toMatchObject({ code: 'VERIFIED_RESEARCH_JSON_CONTENT_ERROR' })
  await expect(project({ type: 'application/json', body: '[{' })).rejects.toMatchObject({
    code: 'JSON_PROJECTION_INVALID_JSON',
  })
})
