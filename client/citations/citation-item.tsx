/** One citation in the list. It opens to the stored passage. */
import { type ReactNode, useState } from 'react'
import type { CheckedCitation, CitationStatus, StoredPassage } from '#native'
import { placeOf, reasonOf, WORDING } from '../../plugin/citations/wording.ts'
import { useWatched } from '../host/page.tsx'
import { hostLocale } from '../host/probes.ts'
import { defineStrings, useStrings } from '../strings.ts'
import { CopyButton } from '../ui/copy.tsx'
import { Highlighted } from '../ui/highlighted.tsx'
import { Icon, type IconName } from '../ui/icon.tsx'
import { ExternalLink } from '../ui/link.tsx'

const STRINGS = defineStrings({
  en: { copyHash: 'Copy the SHA-256' },
  zh: { copyHash: '复制 SHA-256' },
})

const ICONS: Record<CitationStatus, IconName> = {
  quoted: 'check',
  retrieved: 'document',
  mismatch: 'warning',
  unretrieved: 'question',
}

function Passage({ heading, passage }: { heading: string; passage: StoredPassage }): ReactNode {
  const [t, own, locale] = [useStrings(WORDING), useStrings(STRINGS), useWatched(hostLocale)]
  const { source, text, marks, origin, shownAt, sha256 } = passage
  return (
    <figure className="sb-cite-figure">
      <figcaption>
        {heading} · <ExternalLink href={source}>{placeOf(passage)}</ExternalLink>
      </figcaption>
      <blockquote>
        <Highlighted text={text} ranges={marks.map(([start, end]) => ({ start, end }))} />
      </blockquote>
      <div className="sb-cite-origin">
        <span>
          {t.origin[origin]} · {new Date(shownAt).toLocaleString(locale, { dateStyle: 'medium', timeStyle: 'short' })}
          {sha256 && <span title={sha256}> · SHA-256 {sha256.slice(0, 12)}</span>}
        </span>
        {sha256 && <CopyButton text={sha256} label={own.copyHash} />}
      </div>
    </figure>
  )
}

export function CitationItem({ checked }: { checked: CheckedCitation }): ReactNode {
  const t = useStrings(WORDING)
  const [isOpen, setOpen] = useState(false)
  const { status, citation, quotation, sentence, passage, nearest, missingFigures, changed } = checked
  const hasNote = changed || missingFigures || !checked.compared || checked.finding === 'provider_text'
  return (
    <li className="sb-cite-item" data-status={status}>
      <button type="button" className="sb-cite-head" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        <Icon name={ICONS[status]} size={14} />
        <span className="sb-cite-name sb-ellipsis">{citation}</span>
        <span className="sb-cite-words sb-ellipsis">{quotation && !isOpen && `“${quotation}”`}</span>
        <span className="sb-cite-status">{t.status[status]}</span>
      </button>
      {(isOpen || hasNote) && <p className="sb-cite-reason">{reasonOf(t, checked)}</p>}
      {isOpen && (
        <>
          <figure className="sb-cite-figure">
            <figcaption>{t.inAnswer}</figcaption>
            <blockquote>{quotation ?? sentence}</blockquote>
          </figure>
          {passage && <Passage heading={t.asRead} passage={passage} />}
          {nearest && <Passage heading={t.nearest} passage={nearest} />}
        </>
      )}
    </li>
  )
}
