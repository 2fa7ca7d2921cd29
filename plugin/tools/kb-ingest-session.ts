/** `kb_ingest_session`: lists, reads and searches past sessions. */
import * as z from 'zod'
import type { SessionEntry, SessionList, SessionSearchResult, TranscriptPage } from '#native'
import { byteSize, count, sourceBlock } from '../model-text.ts'
import { defineTool } from '../tool.ts'

const DEFAULT_SESSIONS = 30
const DEFAULT_HITS = 8

/** "2026-01-31 15:45", in local time. */
export function localTime(epochMs: number): string {
  const date = new Date(epochMs - new Date(epochMs).getTimezoneOffset() * 60_000)
  return Number.isNaN(date.getTime()) ? 'unknown date' : date.toISOString().slice(0, 16).replace('T', ' ')
}

/** One session on one line. */
export function sessionLine(session: SessionEntry, withWorkspace: boolean): string {
  const { sessionId, title, createdAt, updatedAt, size, cwd, parent, subagent, current, problem } = session
  const notes = [
    current && 'this session',
    parent && `${subagent ? 'subagent' : 'fork'} of ${parent}`,
    withWorkspace && cwd,
    problem,
  ].filter(Boolean)
  const line = [sessionId, localTime(createdAt ?? updatedAt), byteSize(size), title ?? '(no title)'].join('  ')
  return notes.length > 0 ? `${line}  (${notes.join('; ')})` : line
}

function renderList({ sessions, total, nextOffset, allWorkspaces }: SessionList): string {
  const where = allWorkspaces ? 'in all workspaces' : 'in this workspace'
  if (total === 0) return `No sessions ${where}.`
  return [
    nextOffset !== undefined && `For older sessions, call again with offset ${nextOffset}.`,
    `${count(total, 'session')} ${where}, last used first. Pass sessionId to read one, or query to search them.`,
    sourceBlock({ kind: 'sessions' }, sessions.map((session) => sessionLine(session, allWorkspaces)).join('\n')),
  ]
    .filter(Boolean)
    .join('\n')
}

function renderPage(page: TranscriptPage): string {
  const { path, title, createdAt, forkedFrom, startLine, offset, nextOffset, total } = page
  const date = createdAt === undefined ? undefined : localTime(createdAt)
  return [
    nextOffset === undefined
      ? `Bytes ${offset}-${total}: the end of the transcript. Save what is worth keeping with kb_remember.`
      : `Bytes ${offset}-${nextOffset} of ${total}. To continue, call again with offset ${nextOffset}.`,
    page.torn && 'The log ends in mid-write: the session is still running, or was cut off.',
    ...page.warnings,
    sourceBlock({ path, title, date, forkedFrom, startLine }, page.text),
  ]
    .filter(Boolean)
    .join('\n')
}

function renderHits({ hits, searched, weak, phraseNotFound, warnings }: SessionSearchResult): string {
  const found = `${count(hits.length, 'passage')} in ${count(searched, 'session')} searched.`
  return [
    hits.length > 0 ? `${found} To read on from one, pass its sessionId and offset.` : `${found} Try other words.`,
    ...(phraseNotFound ? ['The quoted phrase is in none of them; its words were ranked instead.'] : []),
    ...(weak && hits.length > 0 ? ['These matches are weak.'] : []),
    ...warnings,
    ...hits.map(({ path, startLine, endLine, sessionId, offset, title, createdAt, text }) => {
      const date = createdAt === undefined ? undefined : localTime(createdAt)
      return sourceBlock({ cite: `${path}:${startLine}-${endLine}`, sessionId, offset, title, date }, text)
    }),
  ].join('\n')
}

export const kbIngestSession = defineTool({
  name: 'kb_ingest_session',
  description:
    'Past sessions. No argument: list them. sessionId: read its transcript, to distil with kb_remember. ' +
    'query: search them, or that one.',
  schema: z.object({
    sessionId: z.string().trim().max(512).optional(),
    query: z.string().trim().max(2000).optional(),
    offset: z.int().min(0).default(0).describe('Where to continue, as a result gave it'),
    limit: z.int().min(1).max(50).optional().describe('Most sessions or hits, up to 50'),
  }),
  concurrent: true,
  run(
    { sessionId, query, offset, limit },
    { store, call },
  ): Promise<SessionList | TranscriptPage | SessionSearchResult> {
    if (query)
      return store.searchSessions({ query, sessionId: sessionId || undefined, limit: limit ?? DEFAULT_HITS }, call)
    if (sessionId) return store.readTranscript({ sessionId, offset }, call)
    return store.listSessions({ offset, limit: limit ?? DEFAULT_SESSIONS }, call)
  },
  render(value) {
    if ('hits' in value) return renderHits(value)
    return 'sessions' in value ? renderList(value) : renderPage(value)
  },
})
