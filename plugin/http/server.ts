/** Serves every feature's routes under one prefix. */
import type { IncomingMessage, ServerResponse } from 'node:http'
import { unescape } from 'node:querystring'
import type { Caller } from '#native'
import type { Book } from '../book.ts'
import { type Part, PARTS } from '../config/index.ts'
import { describeError, SourcebookError } from '../errors.ts'
import { FEATURES } from '../features/index.ts'
import { findSession, probe } from '../host/probes.ts'
import { callerOf, type HostContext } from '../host/types.ts'
import { refusal } from './admission.ts'
import type { Route } from './route.ts'

/** Not the bare `/plugins/dsh-sourcebook`, which would hide the client bundle that the host serves there. */
const API_ROOT = '/plugins/dsh-sourcebook/api'

/** What `GET status` answers: the browser shows only the parts that are on. */
export type Status = Record<Part, { on: boolean; problem?: string }>

const status: Route = {
  method: 'GET',
  path: 'status',
  handle: async ({ book }) =>
    Object.fromEntries(PARTS.map((part) => [part, { on: book.isOn(part), problem: book.problems.get(part)?.message }])),
}

const HTTP_STATUS: [codes: RegExp, status: number][] = [
  [/NOT_FOUND$/, 404],
  [/^METHOD_NOT_ALLOWED$/, 405],
  [/^ALREADY_/, 409],
  [/TOO_LARGE$|^TOO_MANY/, 413],
  [/^(DISABLED|CLOSED|ADDON_UNAVAILABLE|TOOL_NAME_TAKEN|STORE_\w+)$|INVALID_CONFIG$/, 503],
  [/^INTERNAL$|_FAILED$/, 500],
]

function sendJson(response: ServerResponse, code: number, value: unknown): void {
  response.writeHead(code, { 'content-type': 'application/json; charset=utf-8', 'cache-control': 'no-store' })
  response.end(JSON.stringify(value ?? {}))
}

const ROUTES: { route: Route; part?: Part }[] = [
  { route: status },
  ...FEATURES.flatMap(({ part, routes = [] }) => routes.map((route) => ({ route, part }))),
]

function findRoute(method: string | undefined, path: string, response: ServerResponse): (typeof ROUTES)[number] {
  const withPath = (wanted: string): typeof ROUTES => ROUTES.filter(({ route }) => route.path === wanted)
  const exact = withPath(path)
  const candidates = exact.length > 0 ? exact : withPath(path.replace(/\/[^/]+$/, '/:id'))
  if (candidates.length === 0) throw new SourcebookError('NOT_FOUND', 'there is no such route.')
  const found = candidates.find(({ route }) => route.method === (method === 'HEAD' ? 'GET' : method))
  if (found) return found
  const allowed = candidates.map(({ route }) => route.method).join(', ')
  response.setHeader('allow', allowed)
  throw new SourcebookError('METHOD_NOT_ALLOWED', `this route takes ${allowed}.`)
}

async function callerFor(host: HostContext, sessionId: string | null): Promise<Caller> {
  if (!sessionId) return {}
  const header = await findSession(host, sessionId)
  if (header) return callerOf(header)
  throw new SourcebookError('SESSION_NOT_FOUND', `there is no session ${JSON.stringify(sessionId)}.`)
}

async function answer(
  host: HostContext,
  book: Book,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const { pathname, searchParams: query } = new URL(request.url ?? '', 'http://localhost')
  const path = pathname.slice(API_ROOT.length + 1)
  const { route, part } = findRoute(request.method, path, response)
  if (part) book.require(part)
  const leaving = new AbortController()
  response.once('close', () => response.writableFinished || leaving.abort())
  const caller = await callerFor(host, query.get('sessionId'))
  const id = unescape(path.slice(path.lastIndexOf('/') + 1))
  const value = await route.handle({
    book,
    request,
    response,
    query,
    id,
    caller,
    signal: leaving.signal,
    host: { context: host },
  })
  if (!response.headersSent) sendJson(response, 200, value)
}

/** Registers the API for as long as `web`, a context that has the web server, lives. */
export function serveRoutes(web: HostContext, host: HostContext, book: Book): void {
  async function handler(request: IncomingMessage, response: ServerResponse): Promise<void> {
    response.setHeader('x-content-type-options', 'nosniff')
    try {
      const refused = refusal(host, request)
      if (!refused) return await answer(host, book, request, response)
      const message = 'FORBIDDEN: this request is not from the DSH page. On a server, start DSH with --trusted-host.'
      sendJson(response, refused, { error: { code: 'FORBIDDEN', message } })
    } catch (thrown) {
      if (response.headersSent) return void response.destroy()
      const error = describeError(thrown)
      sendJson(response, HTTP_STATUS.find(([codes]) => codes.test(error.code))?.[1] ?? 400, { error })
    }
  }
  const server = probe(web, 'webServer')
  if (server) web.effect(() => server.register({ kind: 'prefix', path: API_ROOT, handler }))
}
