// "The web" on loopback: a proxy that answers for every name itself, so that no request leaves the machine.
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { createServer as createSecureServer } from 'node:https'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { createSecureContext } from 'node:tls'
import { makeAuthority } from './certificates.js'
import { messagesReply } from './model.js'
import { cleanEnvironment, makeScratch, openScratchBook } from './scratch.js'

export const SEARCH_API = 'https://api.deepseek.com/v1/tools/search'
export const MESSAGES_API = 'https://api.deepseek.com/anthropic/v1/messages'

/** A reply with a JSON body. */
export const json = (value, more) => ({ type: 'application/json', body: JSON.stringify(value), ...more })
/** A reply that redirects. */
export const redirect = (location, status = 302) => ({ status, headers: { location } })

/** The Search API, with its documented limits. */
async function searchApi(web, { body, headers }) {
  const refusal = (status, message) =>
    json({ error: { message, type: 'invalid_request_error', code: null } }, { status })
  if (!/^Bearer \S/.test(headers.authorization)) return refusal(401, 'Authentication Fails')
  const { query, count = 10 } = JSON.parse(body)
  if (Array.from(query).length > 128 || count < 1 || count > 50) return refusal(400, 'Invalid parameter')
  const found = (await web.search(query)).slice(0, count)
  return json({
    results: found.map(({ url, title, excerpt, age }) => ({ url, title, snippet: excerpt, date: age ?? null })),
  })
}

/**
 * `sites` maps a URL, with or without its query, to a reply: HTML as a string, `{ status, type, headers, body,
 * delayMs }`, or a function of `{ url, method, headers, body }` and the raw response that gives one (or nothing, to
 * answer by itself). Both DeepSeek back ends list `web.search(query)`: `[{ url, title, excerpt?, age? }]`.
 */
export async function startWeb(sites = {}) {
  const scratch = makeScratch()
  const authority = makeAuthority()
  const sockets = new Set()
  const web = {
    sites: {
      [SEARCH_API]: (request) => searchApi(web, request),
      [MESSAGES_API]: async ({ body }) =>
        json(messagesReply(await web.search(JSON.parse(body).messages[0].content[0].text))),
      ...sites,
    },
    search: () => [],
    /** Every request that arrived. */
    requests: [],
    /** Every CONNECT, as `{ target, headers }`. */
    tunnels: [],
    refusesTunnels: false,
    /** Serves the HTTPS sites on a socket that a proxy has set up. */
    accept: (socket) => secure.emit('connection', socket),
    /** The name on the certificate that is shown for a host. */
    certifiedName: (host) => host,
    requestsTo: (prefix) => web.requests.filter(({ url }) => url.startsWith(prefix)),
  }

  async function answer(url, incoming, response) {
    const request = { url, method: incoming.method, headers: incoming.headers, body: await text(incoming) }
    web.requests.push(request)
    const site = web.sites[url] ?? web.sites[url.split('?')[0]] ?? { status: 404 }
    const reply = typeof site === 'function' ? await site(request, response) : site
    if (reply === undefined) return
    const {
      status = 200,
      type = 'text/html',
      headers,
      body,
      delayMs,
    } = typeof reply === 'string' ? { body: reply } : reply
    if (delayMs) await sleep(delayMs, undefined, { ref: false })
    response.statusCode = status
    response.setHeaders(new Map(Object.entries({ ...(type && { 'content-type': type }), ...headers }))).end(body)
  }

  const serve = (urlOf) => (request, response) =>
    answer(urlOf(request), request, response).catch((error) => response.destroy(error))
  const secure = createSecureServer(
    { SNICallback: (host, use) => use(null, createSecureContext(authority.issue(web.certifiedName(host)))) },
    serve(({ headers, url }) => `https://${headers.host}${url}`),
  )
  const proxy = createServer(serve(({ headers, url }) => new URL(url, `http://${headers.host}`).href))
  proxy.on('connect', ({ url, headers }, socket) => {
    web.tunnels.push({ target: url, headers })
    if (web.refusesTunnels) return void socket.end('HTTP/1.1 407 Proxy Authentication Required\r\n\r\n')
    socket.write('HTTP/1.1 200 Connection established\r\n\r\n')
    web.accept(socket)
  })
  proxy.on('connection', (socket) => {
    sockets.add(socket.on('error', () => socket.destroy()).on('close', () => sockets.delete(socket)))
  })
  await once(proxy.listen(0, '127.0.0.1'), 'listening')

  const authorityFile = join(scratch.root, 'authority.pem')
  writeFileSync(authorityFile, authority.certificate)
  /** The proxy's address. Asked directly, it is also a plain http site on loopback. */
  web.url = `http://127.0.0.1:${proxy.address().port}`
  /** The `env` for the command line or the host. */
  web.env = {
    HTTPS_PROXY: web.url,
    HTTP_PROXY: web.url,
    NO_PROXY: '127.0.0.1,localhost',
    NODE_EXTRA_CA_CERTS: authorityFile,
  }

  /** `openScratchBook`, on this web and with a key. `env` changes the variables that the book opens with. */
  web.openBook = async ({ env, config, ...options } = {}) => {
    const before = process.env
    process.env = { ...cleanEnvironment(), ...web.env, ...env }
    try {
      return await openScratchBook({
        ...options,
        config: { ...config, search: { apiKey: 'test-key', ...config?.search } },
      })
    } finally {
      process.env = before
    }
  }

  web.close = () => {
    proxy.close()
    for (const socket of sockets) socket.destroy()
    scratch.remove()
  }
  return web
}

/** Gives each test of a Jest file a fresh `web`, and `open(options)` for books that are closed after it. */
export function webPerTest() {
  const opened = []
  const world = {
    async open({ config, ...options } = {}) {
      // A busy machine must not turn a page into a slow one.
      const search = { excerptTimeoutMs: 50_000, ...config?.search }
      const scratch = await world.web.openBook({ ...options, config: { ...config, search } })
      opened.push(scratch)
      return scratch.book
    },
  }
  beforeEach(async () => {
    world.web = await startWeb()
  })
  afterEach(async () => {
    await Promise.all(opened.splice(0).map(({ dispose }) => dispose()))
    world.web.close()
  })
  return world
}
