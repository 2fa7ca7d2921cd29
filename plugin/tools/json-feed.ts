/** What the three JSON tools share: their arguments, the call, and the text for the model. */
import { setImmediate } from 'node:timers/promises'
import * as z from 'zod'
import type { FeedAnswer, FeedRequest, FeedSource, FeedTool, FetchedFeed } from '#native'
import { count, sourceBlock } from '../model-text.ts'
import { camelCased } from '../schema.ts'
import { defineTool, type Tool } from '../tool.ts'
import { webCards } from './web-card.ts'

/** The rows of one page for the model, in bytes. The rest of the limit is for what is said about them. */
const MODEL_PAGE_BYTES = 40_000
const MAX_TIME_MS = 60_000

const isScalar = (value: unknown): boolean =>
  value === null || (typeof value === 'object' ? 'jsonNumber' in value : value !== undefined)

export const pointer = z.string()
export const offset = z
  .int()
  .min(0)
  .max(2 ** 31 - 1)
  .optional()
export const project = z.array(z.strictObject({ name: z.string(), pointer }))
export const where = z
  .array(
    z.strictObject({ pointer, equals: z.unknown().refine(isScalar, 'expected a string, number, boolean or null') }),
  )
  .optional()
export const filter = z.strictObject({ pointer, lte: z.string() })
export const epoch = z.enum(['seconds', 'milliseconds']).optional()
export const flag = z.boolean().optional()

/** The arguments of all three. The prompt explains them once, so they carry no descriptions. */
export const feedArguments = z.object({
  source_url: z.string(),
  allowed_domains: z.array(z.string()),
  array_pointer: pointer,
  where,
  project,
  skip_invalid: flag,
  members: flag,
  offset,
})

type Provenance = Omit<FetchedFeed, 'answer' | 'rowBatches'>
type FeedValue = Provenance & ({ selection: FeedAnswer } | { projection: FeedAnswer })

/** Lets the event loop turn between batches. A first row with no index continues the nested rows of the one before. */
async function parseRows(batches: string[]): Promise<FeedAnswer['rows']> {
  const rows: FeedAnswer['rows'] = []
  for (const batch of batches) {
    const more = JSON.parse(await setImmediate(batch)) as FeedAnswer['rows']
    if (more[0]?.sourceIndex === undefined) rows.at(-1)?.nested?.rows.push(...(more.shift()?.nested?.rows ?? []))
    rows.push(...more)
  }
  return rows
}

const answerOf = (value: FeedValue): FeedAnswer => ('selection' in value ? value.selection : value.projection)

function summarise(answer: FeedAnswer): string {
  const { max, extreme, filter: cutoff, rowsSkipped } = answer
  const winner = max
    ? `The latest day is ${max.value}`
    : extreme && `The ${extreme.direction} is ${extreme.value.jsonNumber}`
  const counts = winner
    ? `${winner}, in ${count(answer.tieCount ?? 0, 'row')} of ${answer.rowsEligible} eligible and ${answer.rowsScanned} scanned.`
    : `${answer.matchCount} of ${count(answer.rowCount ?? 0, 'row')} match.`
  const sentences = [
    counts,
    cutoff && `Cutoff ${cutoff.lte}, inclusive (${answer.dateRule}).`,
    rowsSkipped && `${count(rowsSkipped, 'row')} with no usable value skipped: say so.`,
    answer.hint,
  ]
  return sentences.filter(Boolean).join(' ')
}

function describeRepairs({ pointerAudits }: FeedAnswer): string[] {
  return [pointerAudits, pointerAudits?.nested]
    .flatMap((level) => (level ? [level.array, ...level.where, ...level.project] : []))
    .filter(({ repairs }) => repairs.length > 0)
    .map(
      (audit) =>
        `Pointer ${JSON.stringify(audit.requestedPointer)} was read as ${JSON.stringify(audit.effectivePointer)}.`,
    )
}

function describeNextPage({ truncated, nextOffset, nextNestedOffset }: FeedAnswer): string[] {
  if (!truncated) return []
  const nested = nextNestedOffset === undefined ? '' : ` and nested.offset ${nextNestedOffset} (for that one call)`
  return [`More rows follow: call again with offset ${nextOffset}${nested}, and check that sha256 stays the same.`]
}

function render(value: FeedValue): string {
  const answer = answerOf(value)
  const labels = { url: value.finalUrl, retrieved: value.retrievedAt, sha256: answer.evidenceSha256 }
  const rows = answer.rows.map((row) => JSON.stringify(row)).join('\n')
  return [...describeNextPage(answer), summarise(answer), ...describeRepairs(answer), sourceBlock(labels, rows)].join(
    '\n',
  )
}

/** One of the three. Its schema extends `feedArguments`. */
export function defineFeedTool(
  kind: FeedTool,
  facts: Pick<Tool, 'name' | 'description'> & { schema: z.ZodObject },
): Tool {
  return defineTool({
    ...facts,
    concurrent: true,
    timeoutMs: (book) => Math.min(book.config.search.researchTimeoutMs, MAX_TIME_MS),
    async run(args, { store, call, host }): Promise<FeedValue> {
      const { sourceUrl, allowedDomains, ...request } = camelCased(args) as FeedSource & FeedRequest
      const isForModel = host?.execution !== undefined && host.execution.parent === undefined
      const paged = { ...request, pageBytes: isForModel ? MODEL_PAGE_BYTES : undefined }
      const { answer, rowBatches, ...provenance } = await store.queryFeed(
        kind,
        { sourceUrl, allowedDomains },
        paged,
        call,
      )
      answer.rows = await parseRows(rowBatches)
      return kind === 'projection' ? { ...provenance, projection: answer } : { ...provenance, selection: answer }
    },
    render,
    ...webCards<FeedValue>('source_url', (value) => ({
      sources: [{ url: value.finalUrl, title: 'JSON feed', snippet: summarise(answerOf(value)) }],
      truncated: answerOf(value).truncated,
    })),
  })
}
