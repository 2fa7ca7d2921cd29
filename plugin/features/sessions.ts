/** Past sessions. */
import type { Feature } from '../feature.ts'
import { kbIngestSession } from '../tools/kb-ingest-session.ts'

export const sessions: Feature = {
  part: 'knowledge',
  tools: [kbIngestSession],
  mount(_host, book) {
    // A home that cannot be written takes no mark; a repair then finds this host among the processes.
    book.withCall({ caller: {} }, (store, call) => store.markHost(call)).catch(() => undefined)
  },
}
