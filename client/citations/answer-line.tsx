/** One quiet line that sums up an answer's citations, and opens to the list. */
import { Fragment, type ReactNode, useState } from 'react'
import type { AnswerToCheck, CitationCheck } from '#native'
import { summaryOf, WORDING } from '../../plugin/citations/wording.ts'
import { messageOf } from '../../plugin/errors.ts'
import { defineStrings, useStrings } from '../strings.ts'
import { Icon } from '../ui/icon.tsx'
import { useCheck } from './checks.ts'
import { CitationItem } from './citation-item.tsx'

const STRINGS = defineStrings({
  en: { failed: 'Citations were not checked. Try again' },
  zh: { failed: '未能核对引用，点击重试' },
})

function List({ check }: { check: CitationCheck }): ReactNode {
  const t = useStrings(WORDING)
  return (
    <div className="sb-cite-list">
      <ul>
        {check.citations.map((checked, index) => (
          <CitationItem key={index} checked={checked} />
        ))}
      </ul>
      {check.unresolvedClaims.length > 0 && (
        <div className="sb-cite-claims">
          {t.openClaims}
          <ul>
            {check.unresolvedClaims.map((claim) => (
              <li key={claim}>{claim}</li>
            ))}
          </ul>
        </div>
      )}
      <p className="sb-cite-caveat">
        {check.truncated && `${t.truncated} `}
        {t.caveat}
      </p>
    </div>
  )
}

export function AnswerLine({ data, sessionId }: { data: AnswerToCheck; sessionId?: string }): ReactNode {
  const [t, own] = [useStrings(WORDING), useStrings(STRINGS)]
  const { check, error, retry } = useCheck(sessionId, data)
  const [isOpen, setOpen] = useState(false)
  if (error && data.isFinal) {
    return (
      <button type="button" className="sb-cite-line" title={messageOf(error)} onClick={retry}>
        <Icon name="refresh" size={14} />
        {own.failed}
      </button>
    )
  }
  const parts = check ? summaryOf(t, check.tally, check.unresolvedClaims.length) : []
  if (!check || parts.length === 0) return null
  return (
    <div className="sb-cite">
      <button type="button" className="sb-cite-line" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        <Icon name="book" size={14} />
        <span>
          {parts.map(({ text, isFault }, index) => (
            <Fragment key={text}>
              {index > 0 && ' · '}
              <span className={isFault ? 'sb-cite-fault' : undefined}>{text}</span>
            </Fragment>
          ))}
        </span>
        <Icon name="chevron" size={12} />
      </button>
      {isOpen && <List check={check} />}
    </div>
  )
}
