/** The cards of the web tools: a search while one runs, then the host's own list of sources. */
import type { WebSource } from '#native'
import type { Tool } from '../tool.ts'

/** A card's sources are stored in the session log, so their text is kept short. */
const MAX_CARD_TEXT = 300

export interface WebCardContent {
  sources: WebSource[]
  truncated: boolean
}

/** At most `limit` UTF-16 code units, cut between characters, with an ellipsis if cut. */
export function shortened(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, limit - 1).replace(/[\uD800-\uDBFF]$/, '')}…`
}

function forCard({ url, title, snippet, publishedAt }: WebSource): WebSource {
  return {
    url,
    ...(title && { title: shortened(title, MAX_CARD_TEXT) }),
    ...(snippet && { snippet: shortened(snippet, MAX_CARD_TEXT) }),
    ...(publishedAt && { publishedAt }),
  }
}

/** Spread this into a tool. The argument `titleArgument` titles the running card; a URL loses its query. */
export function webCards<Value>(
  titleArgument: string,
  content: (value: Value) => WebCardContent,
): Pick<Tool<never, Value>, 'meta' | 'callCard' | 'resultCard'> {
  return {
    meta(value) {
      const { sources, truncated } = content(value)
      return { sources: sources.map(forCard), truncated }
    },
    callCard(args) {
      const given = (args as Record<string, unknown> | undefined)?.[titleArgument]
      if (typeof given !== 'string') return undefined
      const url = titleArgument.endsWith('url') ? URL.parse(given) : undefined
      return { card: 'generic', kind: 'search', title: url ? url.origin + url.pathname : given }
    },
    resultCard: (meta) => ({ card: 'web', kind: 'search', ...(meta as WebCardContent) }),
  }
}
