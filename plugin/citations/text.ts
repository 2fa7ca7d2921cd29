/** Checks as plain text and as JSON, in English. */
import type { CheckedCitation, CitationAudit, CitationCheck, CitationTally, StoredPassage } from '#native'
import { placeOf, reasonOf, summaryOf, WORDING, type Wording } from './wording.ts'

/** A check in which each citation has its reason in words. */
export type Explained<Check extends CitationCheck> = Omit<Check, 'citations'> & {
  citations: (CheckedCitation & { reason: string })[]
}

export function explained<Check extends CitationCheck>(check: Check, t: Wording = WORDING.en): Explained<Check> {
  return { ...check, citations: check.citations.map((one) => ({ ...one, reason: reasonOf(t, one) })) }
}

export function summaryLine(t: Wording, tally: CitationTally, openClaims?: number): string {
  return summaryOf(t, tally, openClaims)
    .map(({ text }) => text)
    .join(' · ')
}

/** The marked words of a passage or, with none marked, all of it. */
export function markedWords({ text, marks }: StoredPassage): string {
  return marks.length > 0 ? text.slice(marks[0]?.[0], marks.at(-1)?.[1]) : text
}

function oneLine(text: string): string {
  const characters = [...text.replace(/\s+/g, ' ').trim()]
  return characters.slice(0, 200).join('') + (characters.length > 200 ? '…' : '')
}

function citationLines(t: Wording, checked: CheckedCitation): string[] {
  const { status, citation, quotation, nearest } = checked
  const indent = ' '.repeat(15)
  return [
    `  ${status.padEnd(12)} ${citation}`,
    ...(quotation ? [`${indent}“${oneLine(quotation)}”`] : []),
    indent + reasonOf(t, checked),
    ...(nearest ? [`${indent}${t.nearest} (${placeOf(nearest)}): ${oneLine(markedWords(nearest))}`] : []),
  ]
}

/** An audit for a terminal. */
export function auditText(t: Wording, { session, title, answers, tally, warnings }: CitationAudit): string {
  const sections = answers.map(({ turn, question, citations, unresolvedClaims, truncated }) =>
    [
      `${t.turn(turn)}: ${oneLine(question)}`,
      ...citations.flatMap((citation) => citationLines(t, citation)),
      ...(unresolvedClaims.length > 0 ? [`  ${t.openClaims}: ${unresolvedClaims.map(oneLine).join('; ')}`] : []),
      ...(truncated ? [`  ${t.truncated}`] : []),
    ].join('\n'),
  )
  const total = answers.length > 0 ? `${summaryLine(t, tally)}\n${t.caveat}`.trim() : t.nothingCited
  return [title ? `${oneLine(title)} (${session})` : session, ...warnings, ...sections, total].join('\n\n')
}
