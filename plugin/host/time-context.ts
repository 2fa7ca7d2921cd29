/**
 * Tells the model the date, which a search for "the latest" needs, through the host's own clock plugin.
 *
 * A row in our patch would stop a host that lacks the package, and double a clock that the user has mounted.
 * So the plugin is loaded when a step first needs it, and its listener runs only for the steps that do.
 */
import type { Book } from '../book.ts'
import { launchVariable, presetOf, probe } from './probes.ts'
import { report } from './report.ts'
import type { Agent, HostContext } from './types.ts'

const CLOCK_PACKAGE = '@deepseek-ai/dsh-time-context'
const CLOCK_CONFIG = { refreshIntervalMs: 60_000 }
const OFF_SWITCH = 'DSH_VERIFIED_SEARCH_DISABLE_TIME_CONTEXT'
const PRE_STEP = 'agent/pre-step'

type StepListener = (step: { agent: Agent }, next: () => unknown) => unknown

/** The part of Cordis that mounting a plugin takes. */
interface PluginContext {
  on(event: string, listener: StepListener, options?: { prepend: boolean }): unknown
  extend(overrides: Partial<PluginContext>): PluginContext
  plugin(plugin: Plugin): PromiseLike<unknown>
}

interface Plugin {
  name?: string
  inject?: unknown
  apply(context: PluginContext, config: unknown): unknown
}

/** Mounts the clock, and gives its step listener instead of registering it. */
async function loadClock(host: HostContext & PluginContext): Promise<StepListener | undefined> {
  const clock = (await probe(host, 'loader')?.import?.(CLOCK_PACKAGE)) as Plugin | undefined
  if (!clock) return undefined
  let tick: StepListener | undefined
  await host.plugin({
    name: clock.name,
    inject: clock.inject,
    apply(context) {
      const on: PluginContext['on'] = (event, listener, options) => {
        if (event !== PRE_STEP) return context.on(event, listener, options)
        tick = listener
        return () => (tick = undefined)
      }
      return clock.apply(context.extend({ on }), CLOCK_CONFIG)
    },
  })
  return (step, next) => (tick ? tick(step, next) : next())
}

function hasOwnClock(host: HostContext): boolean {
  const rows = Array.from(probe(host, 'loader')?.entries?.() ?? [])
  return rows.some((row) => row.options.name === CLOCK_PACKAGE && !row.disabled)
}

/** Every preset but `minimal` gets the clock, unless it is switched off or the user has mounted one. */
export function mountTimeContext(context: HostContext, book: Book): void {
  if (!book.config.search.timeContext || launchVariable(context, OFF_SWITCH)) return
  const host = context as HostContext & PluginContext
  let clock: Promise<StepListener | undefined> | undefined

  async function clockFor(agent: Agent): Promise<StepListener | undefined> {
    if (presetOf(host, agent) === 'minimal' || hasOwnClock(host)) return undefined
    clock ??= loadClock(host).catch((error: unknown) => void report('the model is not told the date', error))
    return clock
  }

  const onStep: StepListener = async (step, next) => {
    const tick = await clockFor(step.agent).catch(() => undefined)
    return tick ? tick(step, next) : next()
  }
  host.on(PRE_STEP, onStep, { prepend: true })
}
