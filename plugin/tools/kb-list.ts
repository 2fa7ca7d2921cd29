/** `kb_list`: the documents, newest first. */
import * as z from 'zod'
import type { KbItem } from '#native'
import { byteSize, count, sourceBlock } from '../model-text.ts'
import { defineTool } from '../tool.ts'
import { KINDS, offsetArgument } from './kb-arguments.ts'
import { localTime } from './kb-ingest-session.ts'

/** One document on one line. */
export function itemLine({ kind, path, title, bytes, updatedAt, missing }: KbItem): string {
  const name = path.endsWith(title) ? [] : [title]
  return [localTime(updatedAt), kind, path, byteSize(bytes), ...name, ...(missing ? ['(missing)'] : [])].join('  ')
}

export const kbList = defineTool({
  name: 'kb_list',
  description: 'List the knowledge base, newest first.',
  schema: z.object({
    kind: z.enum(KINDS).optional(),
    path: z.string().max(8192).optional(),
    removed: z.boolean().optional().describe('List removed clips and experiences'),
    limit: z.int().min(1).max(1000).default(50),
    offset: offsetArgument.default(0),
  }),
  concurrent: true,
  run: (request, { store, call }) => store.kbList(request, call),
  render({ items, total, nextOffset }) {
    const next = nextOffset === undefined ? '' : `To continue, call again with offset ${nextOffset}. `
    const head = `${next}${items.length} of ${count(total, 'document')}.`
    return items.length > 0 ? `${head}\n${sourceBlock({ kind: 'list' }, items.map(itemLine).join('\n'))}` : head
  },
})
