/** The store runs calls on many threads, but a file belongs to the message that was sent after it. */
import type { Call, Store } from '#native'
import type { Book } from '../../book.ts'
import type { CallOptions } from '../../tool.ts'

/** The last change that each session has under way. */
const lastChanges = new Map<string | undefined, Promise<unknown>>()

/** Settles once the changes to a session's rail that were asked for so far are done. */
export function railSettled(session: string | undefined): Promise<unknown> | undefined {
  return lastChanges.get(session)
}

/** Changes the caller's rail, after every change that was asked for before. */
export function changeRail<T>(
  book: Book,
  options: CallOptions,
  change: (store: Store, call: Call) => Promise<T>,
): Promise<T> {
  const { session } = options.caller
  const result = Promise.resolve(railSettled(session)).then(() => book.withCall(options, change))
  const settled: Promise<unknown> = Promise.allSettled([result]).then(
    () => lastChanges.get(session) === settled && lastChanges.delete(session),
  )
  lastChanges.set(session, settled)
  return result
}
