/** What a call brings along to search with: the key as it is now, and the host's own provider. */
import type { HostQuery, HostReply, SearchAccess, WebSource } from '#native'
import type { Book } from '../book.ts'
import { messageOf } from '../errors.ts'
import { credential, probe } from './probes.ts'
import type { HostCall } from './types.ts'

/** The host's codes for a provider that is not set up, as against one that failed. */
const NOT_SET_UP = /^WEB_PROVIDER_(.*MISSING|.*UNAVAILABLE|AMBIGUOUS)$/

const textOf = (value: unknown): string | undefined => (typeof value === 'string' ? value.toWellFormed() : undefined)

/** Any plugin can be the provider, and one odd source must not cost the others. */
function wellFormed({ url, title, snippet, publishedAt }: WebSource): WebSource {
  return { url: textOf(url) ?? '', title: textOf(title), snippet: textOf(snippet), publishedAt: textOf(publishedAt) }
}

/** Runs `work` with the means to search. Its end aborts `finished`, and what the host's provider is still doing. */
export async function withSearchAccess<T>(
  { book, host }: { book: Book; host?: HostCall },
  work: (access: SearchAccess, finished: AbortSignal) => T | Promise<T>,
): Promise<T> {
  const { apiKey, apiKeyEnv } = book.config.search
  const web = probe(host?.context, 'web')
  const finished = new AbortController()
  const hostSearch =
    web &&
    (async (query: HostQuery): Promise<HostReply> => {
      try {
        const { sources, truncated } = await web.search(query, finished.signal)
        return { outcome: 'found', sources: sources.map(wellFormed), truncated: Boolean(truncated) }
      } catch (error) {
        const code = String((error as { code?: unknown } | undefined)?.code)
        return { outcome: NOT_SET_UP.test(code) ? 'unavailable' : 'failed', reason: messageOf(error).toWellFormed() }
      }
    })
  try {
    return await work(
      { apiKey: apiKey?.trim() || (await credential(host?.context, apiKeyEnv)), hostSearch },
      finished.signal,
    )
  } finally {
    finished.abort()
  }
}
