import { sourcebook } from '../support/cli.js'
import { drawText, pdf } from '../support/documents.js'
import { makeScratch } from '../support/scratch.js'
import { redirect, webPerTest } from '../support/web.js'

const world = webPerTest()
const PAGE = 'https://news.example/notice'
const article = (text) =>
  `<title>Notice</title><nav><a href="/">Home menu</a></nav><article>${`<p>${text} The office says so, in a sentence of some length.</p>`.repeat(12)}</article>`
const hitsFor = async (book, query) => (await book.call('kb_search', { query })).hits
const textOf = async (book, { path }) => (await book.call('kb_read', { path })).text

test('clips the main content under a redacted path, updates it, and keeps it when a refresh fails', async () => {
  const book = await world.open()
  const clip = () => book.call('kb_add_url', { url: `${PAGE}?id=7&api_key=s3cret&utm_source=x#top` })
  world.web.sites[PAGE] = article('Closed on Monday. <a href="#more">More</a>')
  const first = await clip()
  expect(first).toMatchObject({
    path: `url:${PAGE}?id=7`,
    title: 'Notice',
    status: 'added',
    chunks: expect.any(Number),
  })
  expect(await textOf(book, first)).not.toMatch(/Home menu|s3cret/)
  expect((await clip()).status).toBe('unchanged')

  world.web.sites[PAGE] = article('Closed on Friday.')
  expect((await clip()).status).toBe('updated')
  world.web.sites[PAGE] = { status: 404 }
  await expect(clip()).rejects.toMatchObject({ code: 'VERIFIED_RESEARCH_FETCH_HTTP_ERROR' })
  expect((await hitsFor(book, 'Friday'))[0]).toMatchObject({ kind: 'web', path: first.path })
  expect(await textOf(book, first)).not.toContain('Monday')
})

test('takes plain http, follows a redirect to another site, and reads a charset declared in the page', async () => {
  const book = await world.open()
  const body = Buffer.concat([Buffer.from('<meta charset=gb2312><p>'), Buffer.from('b7c5bcd9cda8d6aa', 'hex')])
  Object.assign(world.web.sites, {
    'http://short.example/a': redirect('http://old.example/'),
    'http://old.example/': { body },
  })
  const clip = await book.call('kb_add_url', { url: 'http://short.example/a' })
  expect(clip).toMatchObject({ path: 'url:http://short.example/a', finalUrl: 'http://old.example/' })
  expect(await textOf(book, clip)).toContain('放假通知')
})

test('keeps an article that is hidden only until a script runs', async () => {
  const book = await world.open()
  const paragraphs = [1, 2, 3, 4, 5].map(
    (n) => `第${n}段：国庆节放假安排已经确定，请各部门提前做好值班和安全检查工作。`,
  )
  world.web.sites[PAGE] =
    `<h1>通知</h1><div id="js_content" style="visibility:hidden"><p>${paragraphs.join('<p>')}</div>`
  const text = await textOf(book, await book.call('kb_add_url', { url: PAGE }))
  for (const paragraph of paragraphs) expect(text).toContain(paragraph)
})

test('a PDF has the higher limit, and its hits and excerpts carry their page', async () => {
  const url = 'https://news.example/report.pdf'
  Object.assign(world.web.sites, {
    [url]: {
      type: 'application/pdf',
      body: pdf([drawText('Contents of the report'), drawText('Revenue grew by a tenth')]),
    },
    [PAGE]: article('Long.'),
  })
  world.web.search = () => [{ url }]
  const book = await world.open({ config: { search: { maxPageBytes: 100 } } })
  await expect(book.call('kb_add_url', { url: PAGE })).rejects.toThrow(/SIZE_ERROR.*maxPageBytes/)
  await book.call('kb_add_url', { url })
  expect(await hitsFor(book, 'revenue')).toMatchObject([{ path: `url:${url}`, page: 2 }])
  const { sources } = await book.call('verified_search', { query: 'revenue' })
  expect(sources[0].evidence).toMatchObject({ page: 2, excerpt: expect.stringContaining('Revenue grew') })
})

test('a host that is not public needs the user’s leave, which covers no other', async () => {
  const url = `${world.web.url}/wiki`
  const { host, port } = new URL(url)
  Object.assign(world.web.sites, {
    [url]: article('Internal.'),
    [`${url}/away`]: redirect(`http://localhost:${port}/wiki`),
  })
  const blocked = { code: 'VERIFIED_RESEARCH_FETCH_SSRF_BLOCKED' }
  await expect((await world.open()).call('kb_add_url', { url })).rejects.toMatchObject(blocked)
  expect(world.web.requests).toEqual([])
  const book = await world.open({ config: { search: { intranetHosts: [host] } } })
  expect(await book.call('kb_add_url', { url })).toMatchObject({ status: 'added', route: 'intranet' })
  await expect(book.call('kb_add_url', { url: `${url}/away` })).rejects.toMatchObject(blocked)
})

test('the command line reaches the web through the variables, and ignores a workspace’s .env', async () => {
  const scratch = makeScratch({ '.env': 'DEEPSEEK_SEARCH_BASE_URL=https://other.example\n' })
  world.web.sites[PAGE] = article('Closed on Monday.')
  world.web.search = () => [{ url: PAGE }]
  const call = (tool, args) =>
    sourcebook(scratch, ['call', tool, JSON.stringify(args)], {
      env: { ...world.web.env, DEEPSEEK_API_KEY: 'test-key' },
    })
  try {
    expect((await call('kb_add_url', { url: PAGE })).stdout).toContain(`url:${PAGE}: added`)
    expect((await call('verified_search', { query: 'closed' })).stdout).toContain(PAGE)
    expect(world.web.requestsTo('https://other.example')).toEqual([])
  } finally {
    scratch.remove()
  }
})
