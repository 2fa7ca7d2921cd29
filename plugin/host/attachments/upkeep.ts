/** Runs the store's own upkeep while the host is up. */
import type { Book } from '../../book.ts'
import { report } from '../report.ts'
import type { HostContext } from '../types.ts'
import { startTrace } from './trace.ts'

/** Late enough not to slow the host's start. */
const FIRST_CHECK_MS = 2000
/** The store knows when a clean-up is due; this is only how often it is asked. */
const CHECK_EVERY_MS = 15 * 60 * 1000

export function scheduleUpkeep(host: HostContext, book: Book): void {
  host.effect(() => {
    const unloaded = new AbortController()
    async function maintain(): Promise<void> {
      const trace = startTrace()
      try {
        const options = { caller: {}, signal: unloaded.signal }
        const done = await book.withCall(options, (store, call) => store.maintainAttachments(call))
        if (done?.freedBytes) trace('clean-up', `removed ${done.removed} object(s), freed ${done.freedBytes} bytes`)
      } catch (error) {
        if (!unloaded.signal.aborted) report('the upkeep of attachments failed', error)
      }
    }
    const timers = [setTimeout(maintain, FIRST_CHECK_MS).unref(), setInterval(maintain, CHECK_EVERY_MS).unref()]
    return () => {
      unloaded.abort()
      timers.forEach(clearTimeout)
    }
  })
}
