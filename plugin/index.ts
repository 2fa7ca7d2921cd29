/** The Cordis plugin. It has named exports only: a default export makes the host drop `inject`. */
import { Book } from './book.ts'
import { type Part, PARTS } from './config/index.ts'
import { featuresOf } from './features/index.ts'
import { governAgents } from './host/agents.ts'
import { launchVariable, pluginsLoaded } from './host/probes.ts'
import { guarded, report } from './host/report.ts'
import { addGuidance, registerTools } from './host/tools.ts'
import type { HostContext } from './host/types.ts'
import { serveRoutes } from './http/server.ts'

export const name = 'sourcebook'
export const inject = ['tools']

function mount(host: HostContext, book: Book): void {
  const registered: Part[] = []
  for (const part of PARTS.filter((one) => book.config[one].enabled)) {
    guarded(`the ${part} part did not start`, () => {
      if (registerTools(host, book, part)) registered.push(part)
      if (!book.isOn(part)) return report(`the ${part} part is off`, book.problems.get(part))
      if (part !== 'search') host.inject(['systemPrompt'], (scope) => void addGuidance(scope, part))
      for (const feature of featuresOf(part)) feature.mount?.(host, book)
    })
  }
  guarded('cannot watch agents', () => governAgents(host, book, registered))
}

/**
 * Runs `work` once the other plugins have registered their tools, or an agent needs ours. The second plugin to
 * register a name throws and stops the host, so we go last and give way.
 */
function afterOtherPlugins(host: HostContext, work: () => void): void {
  const loaded = pluginsLoaded(host)
  if (!loaded) return work()
  let waiting = true
  const run = (): void => {
    if (!waiting) return
    waiting = false
    work()
  }
  host.effect(() => () => (waiting = false))
  host.on('agent/created', run)
  void loaded.then(run)
}

/** Never throws, because that would stop the host from booting. */
export async function apply(host: HostContext, config: unknown): Promise<void> {
  try {
    const book = await Book.open(process.env.DSH_HOME ?? launchVariable(host, 'DSH_HOME'), config)
    host.effect(() => () => book.close())
    host.inject(['webServer'], (web) => guarded('cannot serve the browser', () => serveRoutes(web, host, book)))
    afterOtherPlugins(host, () => mount(host, book))
  } catch (error) {
    report('cannot start', error)
  }
}
