/** The panel that slides in for one item: what it is, what is related to it, and its text. */
import { type ReactNode, useEffect, useRef, useState } from 'react'
import type { GalaxyEdge, GalaxyNode } from '#native'
import { api } from '../api.ts'
import { useSessionId } from '../host/page.tsx'
import { KindBadge, Source } from '../reader/kinds.tsx'
import { DocumentText } from '../reader/text.tsx'
import { useStrings } from '../strings.ts'
import { stepWithArrows } from '../ui/arrow-keys.ts'
import { formatBytes } from '../ui/bytes.ts'
import { IconButton } from '../ui/icon.tsx'
import { Failure } from '../ui/notice.tsx'
import { type Item, Rows } from './rows.tsx'
import { Keywords } from './sky.tsx'
import { STRINGS } from './strings.ts'

interface DetailProps {
  item: Item
  /** Its planet, if it is on the map. */
  node?: GalaxyNode
  related: { node: GalaxyNode; edge: GalaxyEdge }[]
  onPick(item: Item | undefined): void
  onRemoved(item: Item): void
}

function ConfirmRemoval({
  item,
  onCancel,
  onRemoved,
}: {
  item: Item
  onCancel(): void
  onRemoved(item: Item): void
}): ReactNode {
  const t = useStrings(STRINGS)
  const sessionId = useSessionId()
  const [attempt, setAttempt] = useState<{ running?: true; error?: unknown }>({})
  const question = t.confirm[item.kind === 'doc' ? 'doc' : 'other']

  function remove(): void {
    setAttempt({ running: true })
    api('remove', { method: 'POST', query: { sessionId }, body: { path: item.path } }).then(
      () => onRemoved(item),
      (error: unknown) => setAttempt({ error }),
    )
  }

  return (
    <div className="sb-confirm" role="alertdialog" aria-label={question}>
      <p>{question}</p>
      {attempt.error !== undefined && <Failure error={attempt.error} />}
      <button type="button" className="sb-button" autoFocus onClick={onCancel}>
        {t.cancel}
      </button>
      <button
        type="button"
        className="sb-button sb-danger"
        aria-disabled={attempt.running}
        onClick={attempt.running ? undefined : remove}
      >
        {t.remove}
      </button>
    </div>
  )
}

export function Detail({ item, node, related, onPick, onRemoved }: DetailProps): ReactNode {
  const t = useStrings(STRINGS)
  const panel = useRef<HTMLElement>(null)
  /** The path that the user is asked about, so that the question does not pass to the next item. */
  const [asked, setAsked] = useState<string>()
  const confirming = asked === item.path
  useEffect(() => {
    if (!confirming) panel.current?.focus({ preventScroll: true })
  }, [item.path, confirming])

  return (
    <aside ref={panel} className="sb-detail sb-frosted" aria-label={t.details} tabIndex={-1}>
      <header>
        <div className="sb-detail-tools">
          <KindBadge kind={item.kind} />
          <small>{node && formatBytes(node.bytes)}</small>
          <IconButton icon="trash" label={t.remove} disabled={confirming} onClick={() => setAsked(item.path)} />
          <IconButton icon="close" label={t.closeDetails} onClick={() => onPick(undefined)} />
        </div>
        <h2 aria-live="polite">{item.title}</h2>
        <Source path={item.path} />
        {node && <Keywords words={node.keywords} />}
      </header>
      {confirming && <ConfirmRemoval item={item} onCancel={() => setAsked(undefined)} onRemoved={onRemoved} />}
      <div key={item.path} className="sb-detail-body" tabIndex={0}>
        {related.length > 0 && (
          <nav className="sb-related" aria-label={t.related} onKeyDown={stepWithArrows}>
            <h3 className="sb-caption">{t.related}</h3>
            <Rows
              rows={related.map(({ node, edge }) => ({ item: node, note: edge.keywords.join(' · ') }))}
              onPick={onPick}
            />
          </nav>
        )}
        <DocumentText path={item.path} />
      </div>
    </aside>
  )
}
