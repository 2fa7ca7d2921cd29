/** Everything that some hosts lack, or that moved between versions. No other module asks what the host has. */
import type { IncomingMessage, ServerResponse } from 'node:http'
import type { Agent, Disposer, HostContext, SessionHeader } from './types.ts'

/** A host job's hooks, as `jobs.start` wants them. */
export interface JobHooks {
  cancel(): void
  done: Promise<{ status: 'completed' | 'killed' | 'failed'; detail?: string; output?: string }>
  readOutput?(): string
}

/** What the host's own search provider returns. */
export interface HostSearchResult {
  sources: { url: string; title?: string; snippet?: string; publishedAt?: string }[]
  truncated: boolean
}

interface Services {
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
  connection: { requestRejection?(request: IncomingMessage): number | undefined }
  credentials: { resolve(name: string): Promise<{ value: string } | undefined> }
  jobs: { start(job: { kind: string; label: string; owner?: Agent; run(): JobHooks }): string }
  launchEnvironment: { get(name: string): { value: string } | undefined }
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
