/** The settings section that says how much the receipts hold, and deletes them. */
import { type ReactNode, useState } from 'react'
import type { ReceiptUsage } from '#native'
import { api, type Query } from '../api.ts'
import { useSessionId } from '../host/page.tsx'
import { Row, Section, useAction } from '../settings/layout.tsx'
import { defineStrings, plural, useStrings } from '../strings.ts'
import { formatBytes } from '../ui/bytes.ts'
import { Failure } from '../ui/notice.tsx'
import { useApi } from '../use-api.ts'
import { receiptsDeleted } from './checks.ts'

const STRINGS = defineStrings({
  en: {
    title: 'Citation receipts',
    intro: 'A copy of each passage that a session was shown, kept on this machine so that citations can be checked.',
    kept: 'Kept now',
    usage: ({ receipts, sessions, pages, bytes }: ReceiptUsage) =>
      `${plural(receipts, 'passage')} of ${plural(sessions, 'session')} · ${plural(pages, 'web page')} · ${formatBytes(bytes)}`,
    session: "Delete this session's receipts",
    all: 'Delete all receipts',
    effect: 'Earlier quotations can then no longer be compared.',
    remove: 'Delete',
    confirm: 'Delete for good',
    deleted: (count: number) => `Deleted ${plural(count, 'passage')}.`,
  },
  zh: {
    title: '引用的阅读记录',
    intro: '会话读到的每段原文都在本机留有副本，用来核对回答中的引用。',
    kept: '当前保留',
    usage: ({ receipts, sessions, pages, bytes }) =>
      `${sessions} 个会话的 ${receipts} 段原文 · ${pages} 个网页 · ${formatBytes(bytes)}`,
    session: '删除当前会话的记录',
    all: '删除全部记录',
    effect: '删除后，之前的引文将无法再比对。',
    remove: '删除',
    confirm: '确认删除',
    deleted: (count) => `已删除 ${count} 段原文。`,
  },
})

/** Takes two clicks, because there is no way back. */
function Deletion({ label, query, onDone }: { label: string; query: Query; onDone(this: void): void }): ReactNode {
  const t = useStrings(STRINGS)
  const action = useAction()
  const [isArmed, setArmed] = useState(false)

  async function remove(): Promise<string> {
    const gone = await api<ReceiptUsage>('receipts', { method: 'DELETE', query })
    receiptsDeleted()
    onDone()
    return t.deleted(gone.receipts)
  }

  function onClick(): void {
    setArmed(!isArmed)
    if (isArmed) action.run(remove)
  }

  return (
    <Row label={label} hint={isArmed ? t.effect : action.outcome}>
      <button
        type="button"
        className={`sb-button${isArmed ? ' sb-danger' : ''}`}
        aria-label={isArmed ? undefined : label}
        disabled={action.busy}
        onClick={onClick}
        onBlur={() => setArmed(false)}
      >
        {isArmed ? t.confirm : t.remove}
      </button>
    </Row>
  )
}

export function ReceiptSettings(): ReactNode {
  const t = useStrings(STRINGS)
  const sessionId = useSessionId()
  const { value, error, reload } = useApi<ReceiptUsage>('receipts')
  return (
    <Section title={t.title} intro={t.intro}>
      {error ? <Failure error={error} onRetry={reload} /> : <Row label={t.kept} hint={value && t.usage(value)} />}
      {sessionId && <Deletion label={t.session} query={{ sessionId }} onDone={reload} />}
      <Deletion label={t.all} query={{ all: true }} onDone={reload} />
    </Section>
  )
}
