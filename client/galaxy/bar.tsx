/** The frosted bar: totals, the legend, the search box and the buttons. */
import type { ReactNode } from 'react'
import type { Galaxy } from '#native'
import { type Kind, KIND_NAMES, KindDot, KINDS } from '../reader/kinds.tsx'
import { useStrings } from '../strings.ts'
import { IconButton } from '../ui/icon.tsx'
import { STRINGS } from './strings.ts'

interface BarProps {
  galaxy?: Galaxy
  loading: boolean
  hidden: ReadonlySet<Kind>
  /** The search box. */
  children: ReactNode
  onToggle(kind: Kind): void
  onReset(): void
  onRefresh(): void
  onClose(): void
}

function totalsOf({ nodes, edges }: Galaxy, hidden: ReadonlySet<Kind>): [items: number, links: number, topics: number] {
  const shown = nodes.filter(({ kind }) => !hidden.has(kind))
  const ids = new Set(shown.map(({ id }) => id))
  const links = edges.filter(({ source, target }) => ids.has(source) && ids.has(target))
  return [shown.length, links.length, new Set(shown.flatMap(({ cluster }) => cluster ?? [])).size]
}

export function Bar({ galaxy, loading, hidden, children, onToggle, onReset, onRefresh, onClose }: BarProps): ReactNode {
  const t = useStrings(STRINGS)
  const names = useStrings(KIND_NAMES).many
  return (
    <header className="sb-bar">
      <div className="sb-frosted" />
      <div className="sb-bar-title">
        <h1>{t.galaxy}</h1>
        <span className="sb-totals sb-ellipsis" role="status">
          {galaxy && t.totals(...totalsOf(galaxy, hidden))}
        </span>
      </div>
      <div className="sb-legend" role="group" aria-label={t.legend}>
        {KINDS.map((kind) => (
          <button
            key={kind}
            type="button"
            className="sb-filter"
            aria-pressed={!hidden.has(kind)}
            onClick={() => onToggle(kind)}
          >
            <KindDot kind={kind} />
            {names[kind]}
            <small>{galaxy?.nodes.filter((node) => node.kind === kind).length.toLocaleString()}</small>
          </button>
        ))}
      </div>
      {children}
      <div className="sb-bar-actions">
        <IconButton icon="fit" label={t.reset} onClick={onReset} />
        <IconButton icon="refresh" label={t.refresh} aria-busy={loading} onClick={onRefresh} />
        <IconButton icon="close" label={t.close} onClick={onClose} />
      </div>
    </header>
  )
}
