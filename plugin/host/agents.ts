/** Decides, agent by agent, which of our tools it sees. Web tools replace `web_search`; they never grant it. */
import type { Book } from '../book.ts'
import type { Part } from '../config/index.ts'
import { toolsOf } from '../features/index.ts'
import { presetOf, probe } from './probes.ts'
import { guarded, report } from './report.ts'
import { addGuidance } from './tools.ts'
import { type Agent, callerOf, type Disposer, type HostContext } from './types.ts'

const STOCK_SEARCH = 'web_search'

/** Yields each change as it is made, so that a half-finished set can be undone. */
function* replaceStockSearch({ ctx }: Agent): Generator<Disposer | undefined> {
  yield ctx.tools.restrict({ deny: [STOCK_SEARCH] })
  yield ctx.tools.guard(({ name }) =>
    name === STOCK_SEARCH ? 'web_search is replaced: call verified_search.' : undefined,
  )
  yield probe(ctx, 'systemPrompt')?.section({ name: `tool:${STOCK_SEARCH}`, order: 110, text: '' })
  yield addGuidance(ctx, 'search')
}

/** Whether an agent may search the web, judged before our own denial hides the stock tool from it. */
function maySearch(agent: Agent): boolean {
  return agent.ctx.tools.get(STOCK_SEARCH, agent) !== undefined
}

/** Applies the policy for the `registered` parts to present and future agents. */
export function governAgents(host: HostContext, book: Book, registered: Part[]): void {
  const changes = new Map<string, Disposer[]>()

  function release(id: string): void {
    for (const undo of changes.get(id) ?? []) guarded('cannot restore an agent', undo)
    changes.delete(id)
  }

  function* policy(agent: Agent): Generator<Disposer | undefined> {
    const minimal = presetOf(host, agent) === 'minimal'
    const searches = !minimal && registered.includes('search') && book.isOn('search') && maySearch(agent)
    const hidden = registered.filter((part) => minimal || (part === 'search' && !searches))
    const deny = hidden.flatMap(toolsOf).map(({ name }) => name)
    if (deny.length > 0) yield agent.ctx.tools.restrict({ deny })
    if (searches) yield* replaceStockSearch(agent)
  }

  function govern(agent: Agent): void {
    release(agent.id)
    const undo: Disposer[] = []
    changes.set(agent.id, undo)
    try {
      for (const change of policy(agent)) if (change) undo.unshift(change)
    } catch (error) {
      release(agent.id)
      report('cannot set up an agent', error)
    }
  }

  function adopt(agent: Agent): void {
    govern(agent)
    const caller = callerOf(agent.session.header)
    if (!caller.parent || !(book.isOn('attachments') || book.isOn('citations'))) return
    book
      .withCall({ caller }, (store, call) => store.noteParent(call))
      .catch((error) => report('cannot record a fork', error))
  }

  host.on('agent/created', ({ agent }: { agent: Agent }) => adopt(agent))
  host.on('agent/disposed', ({ agent }: { agent: Agent }) => release(agent.id))
  host.on('agent-preset/selected', (id: string) => {
    const agent = probe(host, 'agents')?.get(id)
    if (agent) govern(agent)
  })
  host.effect(() => () => changes.keys().forEach(release))
  probe(host, 'agents')?.list().forEach(adopt)
}
