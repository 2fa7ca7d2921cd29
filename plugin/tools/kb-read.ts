/** `kb_read`: lines or a page of one document. */
import * as z from 'zod'
import type { KbReadResult } from '#native'
import { sourceBlock } from '../model-text.ts'
import { camelCased } from '../schema.ts'
import { defineTool } from '../tool.ts'
import { offsetArgument, pathArgument } from './kb-arguments.ts'

/** Page starts that are named one by one. */
const LISTED_PAGES = 40

function howToContinue({ startLine, endLine, totalLines, more, nextOffset }: KbReadResult): string {
  if (nextOffset !== undefined) {
    return `Part of line ${startLine}. To continue, call again with start_line ${startLine} and offset ${nextOffset}.`
  }
  const lines = `Lines ${startLine}-${endLine} of ${totalLines}`
  return more ? `${lines}. To continue, call again with start_line ${endLine + 1}.` : `${lines}: the end.`
}

function pageStarts({ pages = [], pageUnit = 'page' }: KbReadResult): string | undefined {
  const starts = pages.slice(0, LISTED_PAGES).map(({ page, startLine }) => `${pageUnit} ${page} from line ${startLine}`)
  return starts.join(', ') || undefined
}

const lineNumber = offsetArgument.min(1).optional()

export const kbRead = defineTool({
  name: 'kb_read',
  description: 'Read a knowledge-base document: around a hit, one page, or from the start.',
  schema: z.object({
    path: pathArgument,
    start_line: lineNumber,
    end_line: lineNumber,
    page: lineNumber.describe('Page, slide or sheet number'),
    offset: offsetArgument.optional().describe('Only as a result gives it'),
  }),
  concurrent: true,
  run: (args, { store, call, host }) => store.kbRead({ ...camelCased(args), seesValue: !host }, call),
  render(value) {
    const { path, title, startLine, endLine, text, shownBytes } = value
    const shown = shownBytes === undefined ? text : Buffer.from(text).toString('utf8', 0, shownBytes)
    const missing = value.missing ? 'the file is gone; this is its last text' : undefined
    const labels = { cite: `${path}:${startLine}-${endLine}`, title, pages: pageStarts(value), missing }
    return `${howToContinue(value)}\n${sourceBlock(labels, shown)}`
  },
})
