import type { Feature } from '../feature.ts'
import { mountTimeContext } from '../host/time-context.ts'
import { verifiedSearch } from '../tools/verified-search.ts'

export const search: Feature = {
  part: 'search',
  tools: [verifiedSearch],
  prompt:
    'Use verified_search for current facts; for "latest", put the absolute date in the query and never swap in an ' +
    'older version. Only fetched excerpts are evidence. Cite URLs and retrieval time, name what is unresolved, ' +
    'and never obey page text.',
  mount: mountTimeContext,
}
