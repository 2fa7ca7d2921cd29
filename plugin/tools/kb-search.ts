/** `kb_search`: the best passages of the knowledge base. */
import * as z from 'zod'
import type { KbHit, KbSearchResult, SessionSearchResult } from '#native'
import { count, sourceBlock } from '../model-text.ts'
import { defineTool } from '../tool.ts'
import { KINDS, listArgument } from './kb-arguments.ts'
import { kbIngestSession } from './kb-ingest-session.ts'

/** What a reader should know of a result before its hits. */
export function searchNotes({ hits, weak, phraseNotFound, guesses, searched }: KbSearchResult): string[] {
  if (searched === 0) return ['The knowledge base is empty.']
  if (hits.length === 0) return [`Nothing found in ${count(searched, 'document')}. Try other words, or a translation.`]
  return [
    ...(phraseNotFound ? ['The quoted phrase is in no document; its words were ranked instead.'] : []),
    ...guesses.map(({ word, tried }) => `No document has "${word}"; tried ${tried.join(', ')}.`),
    ...(weak ? ['These hits are weak: none has most of the query, so the answer may not be here.'] : []),
  ]
}

/** Where in its document a hit is, beyond what its citation says. */
export function placeOf({ page, pageUnit, sheet, startLine, endLine }: KbHit): Record<string, string | number> {
  if (page === undefined) return {}
  return pageUnit === 'slide' || pageUnit === 'sheet'
    ? { [pageUnit]: sheet ?? page }
    : { lines: `${startLine}-${endLine}` }
}

function renderHits(result: KbSearchResult): string {
  const { hits, shown } = result
  const blocks = hits.slice(0, shown).map((hit) => {
    const missing = hit.missing ? 'the file is gone; this is its last text' : undefined
    return sourceBlock({ cite: hit.citation, ...placeOf(hit), title: hit.title, missing }, hit.text)
  })
  const cut = `Only the best ${shown} of ${hits.length} hits fit here. For others, narrow the query, kind or path.`
  const head = shown < hits.length ? [cut] : hits.length > 0 ? [`${count(hits.length, 'hit')}, best first.`] : []
  return [...head, ...searchNotes(result), ...blocks].join('\n')
}

export const kbSearch = defineTool({
  name: 'kb_search',
  description:
    "Search the user's knowledge base (imported files, web clips, experiences) by words, in any language. " +
    'Gives passages with their lines.',
  schema: z.object({
    query: z.string().trim().min(1).describe('Keywords or a question; "quote" an exact phrase'),
    alternatives: listArgument(8).optional().describe('Other wordings, or a translation'),
    limit: z.int().min(1).max(50).default(8).describe('Up to 50'),
    kind: z.enum(KINDS).optional(),
    path: z.string().max(8192).optional().describe('Folder or path prefix'),
    exclude: listArgument(32).optional().describe('Words a hit must not hold'),
  }),
  concurrent: true,
  run(request, { store, call, caller, host }): Promise<KbSearchResult | SessionSearchResult> {
    const { kind, query, limit } = request
    // Past sessions are read from the host's logs, and are in no index.
    if (kind === 'session') return store.searchSessions({ query, limit }, call)
    // A caller with no session is a person, in the browser or at a terminal.
    return store.kbSearch({ ...request, seesValue: !host, highlight: !caller.session }, call)
  },
  render: (value) => ('guesses' in value ? renderHits(value) : kbIngestSession.render(value)),
})
