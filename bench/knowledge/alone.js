// Imports a folder and searches it. Reads `{ home, workspace, queries }` and writes what that cost, both as JSON.
import { json } from 'node:stream/consumers'
import { openSourcebook } from '../../lib/api.js'
import { percentile, timed } from '../measure.js'

const { home, workspace, queries } = await json(process.stdin)
const book = await openSourcebook({ home, workspace })
const { ms } = await timed(() => book.call('kb_add', { path: '.' }))
const times = []
for (const query of queries) times.push((await timed(() => book.call('kb_search', { query }))).ms)
const { storeBytes } = await book.call('kb_stats')
await book.close()
console.log(
  JSON.stringify({
    'Import, s': ms / 1000,
    'Store, MB': storeBytes / 1e6,
    'Query p50, ms': percentile(times, 0.5),
    'Query p95, ms': percentile(times, 0.95),
    'Peak memory, MB': (process.resourceUsage().maxRSS * 1024) / 1e6,
  }),
)
