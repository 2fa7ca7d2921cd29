/** What a query finds in the galaxy. */
import { useMemo } from 'react'
import type { Galaxy, KbSearchResult } from '#native'
import { useSessionId } from '../host/page.tsx'
import type { Kind } from '../reader/kinds.tsx'
import { type Loaded, useApi } from '../use-api.ts'
import type { Item } from './rows.tsx'

const MOST_HITS = 50

/**
 * The planets whose title or keywords hold every word of `query`, then the best that a search of all text finds,
 * which may be off the map. With no query there is no value.
 */
export function useMatches(galaxy: Galaxy | undefined, query: string, hidden: ReadonlySet<Kind>): Loaded<Item[]> {
  const search = useApi<KbSearchResult>(query ? 'search' : undefined, {
    q: query,
    limit: MOST_HITS,
    sessionId: useSessionId(),
  })
  const hits = search.loading ? undefined : search.value?.hits
  const value = useMemo(() => {
    if (!galaxy || !query) return undefined
    const words = query.toLowerCase().split(/\s+/)
    const holdsWords = (text: string): boolean => words.every((word) => text.toLowerCase().includes(word))
    const found = [
      ...galaxy.nodes.filter(({ title }) => holdsWords(title)),
      ...galaxy.nodes.filter(({ title, keywords }) => holdsWords(`${title} ${keywords.join(' ')}`)),
      ...(hits ?? []),
    ]
    return [...new Map(found.map((item) => [item.path, item])).values()].filter(({ kind }) => !hidden.has(kind))
  }, [galaxy, query, hits, hidden])
  return { ...search, value }
}
