/** What a tool is, apart from how it is reached: the host, HTTP, the library and the command line all run these. */
import type * as z from 'zod'
import type { Call, Caller, Store } from '#native'
import type { Book } from './book.ts'
import type { AskModel } from './host/models.ts'
import type { ContentBlock, HostCall } from './host/types.ts'

/** What every way of calling a tool supplies. */
export interface CallOptions {
  caller: Caller
  signal?: AbortSignal
  /** Absent in the library and on the command line. */
  host?: HostCall
  /** A library user's stand-in for the session's model. */
  askModel?: AskModel
}

/** What a running tool has at hand. */
export interface ToolContext extends CallOptions {
  book: Book
  store: Store
  /** Pass this to the store: it names the caller and is cancelled with `signal`. */
  call: Call
}

/** A card in the host's transcript. */
export type Card = { card: string } & Record<string, unknown>

/** One tool. `Value` must be strict JSON: no `undefined`, even as a property. */
export interface Tool<Schema extends z.ZodType = z.ZodType, Value = unknown> {
  name: string
  description: string
  schema: Schema
  /** Whether the host may run it beside other calls. */
  concurrent: boolean
  timeoutMs?(book: Book): number
  run(args: z.output<Schema>, context: ToolContext): Promise<Value>
  /** All that the model sees of the value. */
  render(value: Value): string
  /** Blocks that follow the text, such as an image. */
  blocks?(value: Value): ContentBlock[]
  /** A small summary that the host stores in the session log, for `resultCard` and the browser. */
  meta?(value: Value): unknown
  /** Receives arguments that nobody has checked yet. */
  callCard?(args: unknown): Card | undefined
  resultCard?(meta: unknown): Card | undefined
}

/** Infers a tool's argument and value types from its schema and its `run`. */
export function defineTool<Schema extends z.ZodType, Value>(tool: Tool<Schema, Value>): Tool<Schema, Value> {
  return tool
}
