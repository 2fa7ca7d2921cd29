import * as z from 'zod'
import type { CitationCheck } from '#native'
import { explained, type Explained, markedWords, summaryLine } from '../citations/text.ts'
import { placeOf, WORDING } from '../citations/wording.ts'
import { count, MAX_TOOL_BYTES, sourceBlock } from '../model-text.ts'
import { defineTool } from '../tool.ts'

type Citation = Explained<CitationCheck>['citations'][number]

/** Room for the heading, in bytes. */
const HEADING_BYTES = 1000

const isFault = ({ status }: Citation): boolean => status === 'mismatch' || status === 'unretrieved'

function describe(checked: Citation): string {
  const { status, citation, reason, quotation, nearest } = checked
  const lines = [`${status}: ${JSON.stringify(citation)}. ${reason}`]
  if (quotation && isFault(checked)) lines.push(`You quoted: ${JSON.stringify(quotation)}`)
  if (nearest) lines.push('Nearest passage read:', sourceBlock({ at: placeOf(nearest) }, markedWords(nearest)))
  return lines.join('\n')
}

function render({ citations, tally, truncated }: Explained<CitationCheck>): string {
  if (citations.length === 0) return 'No citation was found. Cite a source as path:lines, file p.N or a URL.'
  const faults = citations.filter(isFault)
  let room = MAX_TOOL_BYTES - HEADING_BYTES
  const entries = [...faults, ...citations.filter((one) => !isFault(one))]
    .map(describe)
    .filter((entry) => (room -= Buffer.byteLength(entry) + 1) >= 0)
  const isCut = truncated || entries.length < citations.length
  return [
    ...(isCut ? ['Not every citation fits here. Check the answer in parts to see the rest.'] : []),
    `${summaryLine(WORDING.en, tally)}. ${WORDING.en.caveat}`,
    ...(faults.length > 0 ? [`Correct or remove ${count(faults.length, 'citation')}, or read the source first.`] : []),
    ...entries,
  ].join('\n')
}

export const checkCitations = defineTool({
  name: 'check_citations',
  description:
    "Check a draft's citations and quotations against what this session read. Offline; it does not judge truth.",
  schema: z.object({ answer: z.string().describe('The draft, with its citations') }),
  concurrent: true,
  run: async ({ answer }, { store, call, host }) => explained(await store.checkDraft(answer, host !== undefined, call)),
  render,
})
