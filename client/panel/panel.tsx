/** A search box over the knowledge base, with its filters and results. */
import { type ReactNode, useState } from 'react'
import type { KbListResult, KbSearchResult, KbStats } from '#native'
import { useSessionId } from '../host/page.tsx'
import { type Kind, KIND_NAMES, KindDot, KINDS } from '../reader/kinds.tsx'
import { useStrings } from '../strings.ts'
import { stepWithArrows } from '../ui/arrow-keys.ts'
import { formatBytes } from '../ui/bytes.ts'
import { Failure, Loading } from '../ui/notice.tsx'
import { SearchBox } from '../ui/search-box.tsx'
import { useApi } from '../use-api.ts'
import { Card, type Result, ResultDialog } from './card.tsx'
import type { PanelRequest } from './fences.ts'
import { STRINGS } from './strings.ts'

const MOST_HITS = 20
const MOST_RECENT = 5

function Filters({ kind, stats, onKind }: { kind?: Kind; stats?: KbStats; onKind(kind?: Kind): void }): ReactNode {
  const t = useStrings(STRINGS)
  const names = useStrings(KIND_NAMES).many
  return [undefined, ...KINDS].map((one) => (
    <button
      key={one ?? 'all'}
      type="button"
      className="sb-filter"
      aria-pressed={one === kind}
      onClick={() => onKind(one)}
    >
      {one && <KindDot kind={one} />}
      {one ? names[one] : t.all}
      {stats && <small>{(one ? stats.kinds[one] : stats.documents + stats.experiences).toLocaleString()}</small>}
    </button>
  ))
}

export function Panel({ q = '', placeholder }: PanelRequest): ReactNode {
  const t = useStrings(STRINGS)
  const sessionId = useSessionId()
  const [query, setQuery] = useState(q.trim())
  const [kind, setKind] = useState<Kind>()
  const [opened, setOpened] = useState<Result>()
  const { value, error, loading, reload } = useApi<KbSearchResult | KbListResult>(
    query ? 'search' : 'list',
    query ? { q: query, kind, limit: MOST_HITS, sessionId } : { kind, limit: MOST_RECENT, sessionId },
  )
  const stats = useApi<KbStats>(query ? undefined : 'stats', { sessionId }).value
  const results: Result[] | undefined = value && ('hits' in value ? value.hits : value.items)

  function status(): string | undefined {
    if (!value || !results?.length) return undefined
    if ('hits' in value) return value.weak ? t.weak : t.results(results.length)
    return stats && t.recent(formatBytes(stats.textBytes))
  }

  function content(): ReactNode {
    if (error) return <Failure error={error} onRetry={reload} />
    if (!results || (loading && results.length === 0)) return <Loading />
    if (results.length === 0) {
      return (
        <div className="sb-panel-empty" role="status">
          <strong>{query ? t.nothing(query) : t.empty}</strong>
          {query ? t.nothingHint : t.emptyHint}
        </div>
      )
    }
    return (
      <ul className="sb-cards">
        {results.map((result, rank) => (
          <Card key={`${rank} ${result.path}`} result={result} onOpen={setOpened} />
        ))}
      </ul>
    )
  }

  return (
    <section className="sb-panel" role="search" aria-label={t.search} onKeyDown={stepWithArrows}>
      <SearchBox
        aria-label={t.search}
        placeholder={placeholder || t.search}
        initial={q}
        busy={loading}
        onQuery={setQuery}
      />
      <div className="sb-filters" role="group" aria-label={t.filter}>
        <Filters kind={kind} stats={stats} onKind={setKind} />
        <span className="sb-panel-status" role="status">
          {status()}
        </span>
      </div>
      <div className="sb-results" aria-busy={loading}>
        {content()}
      </div>
      {opened && <ResultDialog result={opened} onClose={() => setOpened(undefined)} />}
    </section>
  )
}
