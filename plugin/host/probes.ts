/** Everything that some hosts lack, or that moved between versions. No other module asks what the host has. */
import { createReadStream } from 'node:fs'
import type { IncomingMessage, ServerResponse } from 'node:http'
import type { Agent, Disposer, HostContext, ModelRoute, SessionHeader, UserMessage } from './types.ts'

/** A host job's hooks, as `jobs.start` wants them. */
export interface JobHooks {
  cancel(reason?: string): void
  done: Promise<{ status: 'completed' | 'killed' | 'failed'; detail?: string; output?: string }>
  readOutput?(): string
}

/** What the host's own search provider returns. */
export interface HostSearchResult {
  sources: { url: string; title?: string; snippet?: string; publishedAt?: string }[]
  truncated: boolean
}

/** A picture in the host's own store, as an `image` block refers to it. */
export interface HostImage {
  attachmentId: string
  mediaType: string
  bytes: number
  width: number
  height: number
  name?: string
}

/** A file that a host from 0.1.3 on received itself, as a `file` block refers to it. */
export interface HostFile {
  attachmentId: string
  name: string
  bytes: number
}

interface ModelInfo {
  id: string
  name: string
  inputModalities?: readonly string[]
  reasoning?: { efforts: readonly { id: string }[] }
}

export interface ModelRequest extends ModelRoute {
  messages: UserMessage[]
  system?: string
  /** The host refuses one that the model does not list. */
  reasoningEffort?: string
  signal?: AbortSignal
}

interface ModelChunk {
  type: string
  text?: string
  reason?: { kind: string; failure?: { message: string } }
}

export interface Services {
  agents: { list(): Agent[]; get(id: string): Agent | undefined }
  agentPresets: { composedPreset?(context: HostContext): string | undefined }
  approval: {
    request(request: {
      agent: Agent
      toolName: string
      callId: string
      reason: string
      signal: AbortSignal
    }): Promise<string>
  }
  attachments: {
    imageLimits?: { maxImageBytes?: number; maxImageDimension?: number; maxImagesPerMessage?: number }
    saveImage(image: { data: Uint8Array; mediaType: string; name?: string }): Promise<HostImage>
    saveFileStream?: unknown
    readFileStream?(file: HostFile): AsyncIterable<Uint8Array> | Promise<AsyncIterable<Uint8Array>>
    fileHostPath?(file: HostFile): string | undefined
  }
  connection: { requestRejection?(request: IncomingMessage): number | undefined }
  credentials: { resolve(name: string): Promise<{ value: string } | undefined> }
  jobs: { start(job: { kind: string; label: string; owner?: Agent; run(): JobHooks }): string }
  launchEnvironment: { get(name: string): { value: string } | undefined }
  llm: {
    listProviders(): { id: string; name: string }[]
    listModels(provider: string): Promise<ModelInfo[]>
    resolveModelInfo(provider: string, model: string, signal?: AbortSignal): Promise<ModelInfo>
    stream(request: ModelRequest): AsyncIterable<ModelChunk>
  }
  loader: {
    await?(): Promise<void>
    entries?(): Iterable<{ disabled?: boolean; options: { id: string; name: string } }>
    import?(name: string): Promise<unknown>
  }
  sandboxPolicy: { resolve(request: { session: Agent['session'] }): { mode: string; workspaceRoot?: string } }
  sessionPersistence: { locate?(header: SessionHeader): { path?: string } | undefined }
  sessionQuery: { listSessions(): Promise<{ header: SessionHeader }[]> }
  sessions: { get(id: string): Agent['session'] | undefined }
  systemPrompt: { section(section: { name: string; order: number; text: string }): Disposer }
  web: { search(request: { query: string; maxResults?: number }, signal?: AbortSignal): Promise<HostSearchResult> }
  webRuntime: { trustedHosts?: string[] }
  webServer: {
    register(route: {
      kind: 'prefix'
      path: string
      handler(request: IncomingMessage, response: ServerResponse): unknown
    }): Disposer
  }
  webStartup: { trustedHosts?: string[] }
}

/** A service, if this host has it now. */
export function probe<Name extends keyof Services>(
  host: HostContext | undefined,
  name: Name,
): Services[Name] | undefined {
  return host?.get(name) as Services[Name] | undefined
}

/** A variable of the host's launch environment, which includes its `.env` files; without a host, of the process. */
export function launchVariable(host: HostContext | undefined, name: string): string | undefined {
  return (probe(host, 'launchEnvironment')?.get(name)?.value ?? process.env[name]) || undefined
}

/** A secret: from the host's credential store first, then from the environment. Ask on every use. */
export async function credential(host: HostContext | undefined, name: string): Promise<string | undefined> {
  return (await probe(host, 'credentials')?.resolve(name))?.value || launchVariable(host, name)
}

/** Settles once the other plugins have loaded. Absent when no loader manages them. */
export function pluginsLoaded(host: HostContext): Promise<void> | undefined {
  // A failure of another plugin is the host's to report.
  return probe(host, 'loader')
    ?.await?.()
    .catch(() => undefined)
}

/** The preset that an agent runs with now. */
export function presetOf(host: HostContext, agent: Agent): string | undefined {
  return probe(host, 'agentPresets')?.composedPreset?.(agent.ctx) ?? agent.session.header.agentPreset
}

/** The header of a live or stored session. */
export async function findSession(host: HostContext, id: string): Promise<SessionHeader | undefined> {
  const live = probe(host, 'sessions')?.get(id)?.header
  return live ?? (await probe(host, 'sessionQuery')?.listSessions())?.find(({ header }) => header.id === id)?.header
}

/** The host's own admission check, which exists from 0.1.2, or else the hosts that the user trusts. */
export function admissionRules(host: HostContext): ((request: IncomingMessage) => number | undefined) | string[] {
  const connection = probe(host, 'connection')
  if (connection?.requestRejection) return connection.requestRejection.bind(connection)
  return (probe(host, 'webRuntime') ?? probe(host, 'webStartup'))?.trustedHosts ?? []
}

/** Whether the session's sandbox lets a tool write into the workspace. Without a host there is no sandbox. */
export function mayWrite(host: HostContext | undefined, agent: Agent | undefined): boolean {
  const policy = probe(host, 'sandboxPolicy')
  if (!policy) return true
  const mode = agent && policy.resolve({ session: agent.session }).mode
  return mode === 'workspace-write' || mode === 'danger-full-access'
}

/** Whether the host's composer takes any file itself, as it does from 0.1.3. */
export function hostTakesFiles(host: HostContext): boolean {
  const store = probe(host, 'attachments')
  return Boolean(store?.saveFileStream ?? store?.fileHostPath)
}

/** The bytes of a file that the host received. */
export async function openHostFile(host: HostContext, file: HostFile): Promise<AsyncIterable<Uint8Array>> {
  const store = probe(host, 'attachments')
  if (store?.readFileStream) return store.readFileStream(file)
  const path = store?.fileHostPath?.(file)
  if (!path) throw new Error('this host does not let plugins read its uploads')
  return createReadStream(path)
}

/** The ids of the messages that wait in an agent's inbox, if this host shows them. */
export function waitingMessages(agent: Agent): string[] | undefined {
  const { nextTurn, nextStep } = (agent as { inbox?: Partial<Record<string, UserMessage[]>> }).inbox ?? {}
  return nextTurn && nextStep && [...nextTurn, ...nextStep].map(({ id }) => id)
}

const assembledRoutes = new WeakMap<Agent, Partial<ModelRoute>>()

/** A model that was just picked is in no request yet. It first shows when the step's prompt is assembled. */
export function watchModelRoutes(host: HostContext): void {
  type Assembly = { variables?: Partial<ModelRoute> } | undefined
  async function note(
    _: unknown,
    context: { agent?: Agent } | undefined,
    next: () => Promise<Assembly>,
  ): Promise<Assembly> {
    const assembly = await next()
    if (context?.agent) assembledRoutes.set(context.agent, { ...assembly?.variables })
    return assembly
  }
  host.on('system-prompt/assemble', note, true)
}

/** The model that an agent's present step goes to. */
export function modelRouteOf(agent: Agent): ModelRoute | undefined {
  const { options, session } = agent as Agent & {
    options?: Partial<ModelRoute>
    session: { requestHeader?(): { config?: Partial<ModelRoute> } | undefined }
  }
  for (const route of [assembledRoutes.get(agent), session.requestHeader?.()?.config, options]) {
    if (route?.provider && route.model) return { provider: route.provider, model: route.model }
  }
  return undefined
}
