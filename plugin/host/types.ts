/** The parts of DSH that hold in every supported version. Anything else is probed for, in `probes.ts`. */
import type { Caller } from '#native'

export type Disposer = () => void

export type ContentBlock = { type: string } & Record<string, unknown>

export interface SessionHeader {
  id: string
  /** The format version of the session's log. */
  version: number
  createdAt?: number
  cwd?: string
  parentSession?: string
  agentPreset?: string
}

export interface UserMessage {
  id: string
  role: 'user'
  content: ContentBlock[]
  /** `kind` is `user` for what a person sent. */
  source: { kind: string } & Record<string, unknown>
}

/** A model, and who serves it. */
export interface ModelRoute {
  provider: string
  model: string
}

export interface Agent {
  /** The session's id. */
  id: string
  ctx: HostContext
  session: { header: SessionHeader }
}

export interface ToolExecution {
  callId: string
  name: string
  agent?: Agent
  /** Present when a Code Mode program made the call, and so gets the value instead of the text. */
  parent?: unknown
  signal: AbortSignal
}

export interface ToolRegistry {
  register(definition: object): Disposer
  get(name: string, agent?: Agent): unknown
  /** Only on an agent's context. Throws on a name that is not registered. */
  restrict(filter: { deny: string[] }): Disposer
  /** A guard returns why a call is refused, or nothing. */
  guard(guard: (execution: ToolExecution) => string | undefined): Disposer
}

/** A Cordis context. */
export interface HostContext {
  tools: ToolRegistry
  /** Use `probe` instead. */
  get(service: string): unknown
  /** The listener declares its own payload. With `prepend` it runs first, and so sees a waterfall's last word. */
  on<Args extends unknown[]>(event: string, listener: (...args: Args) => unknown, prepend?: boolean): Disposer
  /** Runs `setup` now, and what it returns on unload. */
  effect(setup: () => () => unknown): unknown
  /** Runs `setup` whenever all of `services` exist. */
  inject(services: string[], setup: (context: HostContext) => void): unknown
}

/** The host's side of a call. */
export interface HostCall {
  context: HostContext
  /** Absent when the call came over HTTP. */
  execution?: ToolExecution
}

/** A session as the engine knows it. */
export function callerOf(header: SessionHeader | undefined): Caller {
  return { session: header?.id, parent: header?.parentSession, createdAt: header?.createdAt, workspace: header?.cwd }
}
