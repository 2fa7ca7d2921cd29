/** What a view shows while it has nothing else: loading, and failure. */
import type { ReactNode } from 'react'
import { messageOf } from '../../plugin/errors.ts'
import { defineStrings, useStrings } from '../strings.ts'
import { Icon } from './icon.tsx'

const STRINGS = defineStrings({
  en: { loading: 'Loading…', retry: 'Try again' },
  zh: { loading: '加载中…', retry: '重试' },
})

export function Loading({ label }: { label?: string }): ReactNode {
  const t = useStrings(STRINGS)
  return (
    <div className="sb-notice" role="status">
      <span className="sb-spinner" />
      {label ?? t.loading}
    </div>
  )
}

export function Failure({ error, onRetry }: { error: unknown; onRetry?: () => void }): ReactNode {
  const t = useStrings(STRINGS)
  return (
    <div className="sb-notice sb-failure" role="alert">
      <Icon name="warning" />
      <span>{messageOf(error)}</span>
      {onRetry && (
        <button type="button" className="sb-button" onClick={onRetry}>
          {t.retry}
        </button>
      )}
    </div>
  )
}
