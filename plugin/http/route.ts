/** What an HTTP route is, and what it is handed. */
import type { IncomingMessage, ServerResponse } from 'node:http'
import type * as z from 'zod'
import type { Book } from '../book.ts'
import { SourcebookError } from '../errors.ts'
import { parseArguments } from '../schema.ts'
import type { CallOptions } from '../tool.ts'

/** One admitted request. `caller` is the session of `?sessionId=`, and `signal` fires if the client leaves. */
export interface Exchange extends Required<Omit<CallOptions, 'askModel'>> {
  book: Book
  request: IncomingMessage
  response: ServerResponse
  query: URLSearchParams
  /** The decoded segment that `:id` matched. */
  id: string
}

export interface Route {
  /** A `GET` route also answers `HEAD`. */
  method: 'GET' | 'POST' | 'PUT' | 'DELETE'
  /** Below the API root, such as `search` or `attachments/:id`. */
  path: string
  /** What it returns is sent as JSON, unless it has begun a response of its own. */
  handle(exchange: Exchange): Promise<unknown>
}

/** The exchange as a person who is browsing: the session's workspace applies, but the session is shown nothing. */
export function browsing(exchange: Exchange): CallOptions {
  return { caller: { workspace: exchange.caller.workspace }, signal: exchange.signal, host: exchange.host }
}

const MAX_JSON_BYTES = 4 * 1024 * 1024

/** Reads and checks a JSON body. */
export async function jsonBody<Schema extends z.ZodType>(
  { request }: Exchange,
  schema: Schema,
): Promise<z.output<Schema>> {
  const chunks: Buffer[] = []
  let size = 0
  for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    size += chunk.length
    if (size > MAX_JSON_BYTES) throw new SourcebookError('TOO_LARGE', 'the request body is over 4 MiB.')
    chunks.push(chunk)
  }
  let body: unknown
  try {
    body = JSON.parse(Buffer.concat(chunks).toString() || '{}')
  } catch {
    throw new SourcebookError('INVALID_ARGS', 'the request body is not JSON.')
  }
  return parseArguments(schema, body)
}
