/** Calls the plugin's routes. */
import { SourcebookError } from '../plugin/errors.ts'

const API_ROOT = '/plugins/dsh-sourcebook/api'

/** Query parameters. Those that are undefined are left out. */
export type Query = Record<string, string | number | boolean | undefined>

export interface ApiRequest {
  method?: 'GET' | 'POST' | 'PUT' | 'DELETE'
  query?: Query
  /** Sent as JSON. */
  body?: unknown
  signal?: AbortSignal
}

/** The address of a route, such as `search`. */
export function apiUrl(path: string, query: Query = {}): string {
  const pairs = Object.entries(query).flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]]))
  return `${API_ROOT}/${path}${pairs.length > 0 ? `?${new URLSearchParams(pairs)}` : ''}`
}

/** The error that a failed reply stands for. `status` is 0 when there was no reply, and `body` is its JSON, if any. */
export function replyError(status: number, body?: unknown): SourcebookError {
  const { code, message } = (body as { error?: { code?: unknown; message?: unknown } } | null | undefined)?.error ?? {}
  if (typeof code === 'string' && typeof message === 'string') {
    return new SourcebookError(code, message.replace(`${code}: `, ''))
  }
  if (status === 0) return new SourcebookError('UNREACHABLE', 'DSH did not answer. Check that it is running.')
  return new SourcebookError('BAD_REPLY', `DSH gave an unexpected answer (HTTP ${status}). Reload the page.`)
}

/** Resolves with the route's JSON. Rejects with a coded error, or with the signal's reason once that has fired. */
export async function api<Value>(path: string, { method, query, body, signal }: ApiRequest = {}): Promise<Value> {
  const json = body === undefined ? {} : { body: JSON.stringify(body), headers: { 'content-type': 'application/json' } }
  const response = await fetch(apiUrl(path, query), { method, signal, ...json }).catch(() => undefined)
  const value: unknown = await response?.json().catch(() => undefined)
  signal?.throwIfAborted()
  if (response?.ok && value !== undefined) return value as Value
  throw replyError(response?.status ?? 0, value)
}
