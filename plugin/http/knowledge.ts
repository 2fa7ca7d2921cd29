/** The knowledge base for the browser. Each route answers as its tool does. */
import { kbRemove } from '../tools/kb-remove.ts'
import { browsing, jsonBody, type Route } from './route.ts'

const NUMBERS = new Set(['limit', 'offset', 'page', 'start_line', 'end_line'])
const LISTS = new Set(['alternatives', 'exclude'])

/** A tool's arguments from a query string. An empty parameter counts as absent, and a list's is repeated. */
function argumentsOf(query: URLSearchParams): Record<string, unknown> {
  const entries = Array.from(query)
    .filter(([, value]) => value !== '')
    .map(([name, value]): [string, unknown] => {
      if (NUMBERS.has(name)) return [name, Number(value)]
      if (LISTS.has(name)) return [name, query.getAll(name)]
      return name === 'removed' ? [name, value === 'true'] : [name === 'q' ? 'query' : name, value]
    })
  return Object.fromEntries(entries)
}

function get(path: string, tool: string): Route {
  return {
    method: 'GET',
    path,
    handle: (exchange) => exchange.book.run(tool, argumentsOf(exchange.query), browsing(exchange)),
  }
}

export const knowledgeRoutes: Route[] = [
  get('search', 'kb_search'),
  get('list', 'kb_list'),
  get('stats', 'kb_stats'),
  get('doc', 'kb_read'),
  {
    method: 'POST',
    path: 'remove',
    handle: async (exchange) =>
      exchange.book.run('kb_remove', await jsonBody(exchange, kbRemove.schema), browsing(exchange)),
  },
]
