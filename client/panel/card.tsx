/** One result in the panel, and the document that it opens. */
import { type ReactNode, useState } from 'react'
import type { KbHit, KbItem } from '#native'
import { KindTile, Source, sourceOf } from '../reader/kinds.tsx'
import { DocumentText, MARKDOWN_PATH } from '../reader/text.tsx'
import { useStrings } from '../strings.ts'
import { CopyButton } from '../ui/copy.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { Highlighted, type TextRange } from '../ui/highlighted.tsx'
import { IconButton } from '../ui/icon.tsx'
import { STRINGS } from './strings.ts'

/** A passage that a search found, or a whole item. */
export type Result = KbHit | KbItem

/** In UTF-16 units: about what two lines of Chinese hold, and how much of that comes before the first match. */
const SNIPPET_LENGTH = 90
const LEAD_IN = 18

/** Headings' marks, fences and bold, as spaces, so that the matches keep their offsets. */
const unmarked = (markdown: string): string =>
  markdown.replaceAll(/^#+ |^```\w*|\*\*/gm, (mark) => ' '.repeat(mark.length))

/** The stretch of a passage in which matches lie thickest. */
function snippetOf({ text: written, matches, path }: KbHit): { text: string; ranges: TextRange[] } {
  const text = MARKDOWN_PATH.test(path) ? unmarked(written) : written
  const richness = (from: number): number => {
    const near = matches.filter(([start, end]) => start >= from && end <= from + SNIPPET_LENGTH - LEAD_IN)
    return [...new Set(near.map(([start, end]) => text.slice(start, end).toLowerCase()))].join('').length
  }
  const best = matches.reduce(
    (best, [start]) => (richness(start) > richness(best) ? start : best),
    matches[0]?.[0] ?? 0,
  )
  const lineStart = text.lastIndexOf('\n', best) + 1
  let from = best - lineStart > 2 * LEAD_IN ? best - LEAD_IN : lineStart
  // Not inside a word or a surrogate pair.
  if (from > lineStart) while (from < best && /[\w\ud800-\udbff]/.test(text.charAt(from - 1))) from++
  const ellipsis = from > lineStart ? '…' : ''
  const shift = ellipsis.length - from
  return {
    text: ellipsis + text.slice(from, from + 4 * SNIPPET_LENGTH),
    ranges: matches
      .filter(([start]) => start >= from)
      .map(([start, end]) => ({ start: start + shift, end: end + shift })),
  }
}

const citationOf = (result: Result): string => ('citation' in result ? result.citation : sourceOf(result.path))

function Place({ result }: { result: Result }): ReactNode {
  const t = useStrings(STRINGS)
  const within = (hit: KbHit): string =>
    hit.sheet ?? (hit.page ? t.units[hit.pageUnit ?? 'page'](hit.page) : t.lines(hit.startLine, hit.endLine))
  return (
    <div className="sb-card-place">
      <Source path={result.path} />
      <span>{'text' in result ? within(result) : new Date(result.updatedAt).toLocaleDateString(t.locale)}</span>
      {result.missing && <span className="sb-card-missing">{t.missing}</span>}
    </div>
  )
}

export function Card({ result, onOpen }: { result: Result; onOpen(result: Result): void }): ReactNode {
  const t = useStrings(STRINGS)
  return (
    <li className="sb-card">
      <KindTile kind={result.kind} />
      <div className="sb-card-body">
        <button type="button" className="sb-card-title sb-ellipsis" data-step="" onClick={() => onOpen(result)}>
          {result.title}
        </button>
        <Place result={result} />
        {'text' in result && (
          <div className="sb-card-text">
            <Highlighted {...snippetOf(result)} />
          </div>
        )}
      </div>
      <CopyButton text={citationOf(result)} label={t.copy} />
    </li>
  )
}

export function ResultDialog({ result, onClose }: { result: Result; onClose(): void }): ReactNode {
  const t = useStrings(STRINGS)
  const [whole, setWhole] = useState(false)
  const passage = 'text' in result ? result : undefined
  return (
    <Dialog label={result.title} onClose={onClose}>
      <header className="sb-document-head">
        <KindTile kind={result.kind} />
        <div className="sb-card-body">
          <h2 className="sb-ellipsis">{result.title}</h2>
          <Place result={result} />
        </div>
        {passage && (
          <button type="button" className="sb-button" onClick={() => setWhole(!whole)}>
            {whole ? t.passage : t.whole}
          </button>
        )}
        <CopyButton text={citationOf(result)} label={t.copy} />
        <IconButton icon="close" label={t.close} onClick={onClose} />
      </header>
      <div key={String(whole)} className="sb-document-body" tabIndex={0}>
        <DocumentText path={result.path} passage={whole ? undefined : passage} />
      </div>
    </Dialog>
  )
}
