/** A fork inherits its ancestors' files, also through forks that were made before Sourcebook was installed. */
import type { Caller } from '#native'
import type { Book } from '../../book.ts'
import { findSession } from '../probes.ts'
import { callerOf, type HostContext } from '../types.ts'

/** Finding a session that is not open means listing them all, so each book does it once for each. */
const traced = new WeakMap<Book, Set<string>>()

/** Tells the store of each link in the caller's ancestry that the host still knows. */
export async function traceAncestry(host: HostContext, book: Book, { parent }: Caller): Promise<void> {
  const known = traced.getOrInsert(book, new Set())
  const walked = new Set<string>()
  while (parent && !known.has(parent) && !walked.has(parent)) {
    walked.add(parent)
    const caller = callerOf(await findSession(host, parent))
    await book.withCall({ caller }, (store, call) => store.noteParent(call))
    parent = caller.parent
  }
  for (const session of walked) known.add(session)
}
