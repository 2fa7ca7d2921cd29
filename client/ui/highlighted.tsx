/** Text with some of its ranges marked. */
import type { ReactNode } from 'react'

/** From `start` up to `end`, in UTF-16 units. */
export interface TextRange {
  start: number
  end: number
}

/** `ranges` may overlap, come in any order, and reach past either end of `text`. */
export function Highlighted({ text, ranges }: { text: string; ranges: readonly TextRange[] }): ReactNode {
  const pieces: ReactNode[] = []
  let shown = 0
  for (const range of ranges.toSorted((a, b) => a.start - b.start)) {
    const start = Math.max(range.start, shown)
    const end = Math.min(range.end, text.length)
    if (end <= start) continue
    pieces.push(
      text.slice(shown, start),
      <mark key={start} className="sb-mark">
        {text.slice(start, end)}
      </mark>,
    )
    shown = end
  }
  return [...pieces, text.slice(shown)]
}
