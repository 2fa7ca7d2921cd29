// Import time, store size and query latency on 100 MB of Chinese, English and code, beside the design of dsh-knowledge
// in its faster reading. MiniSearch keeps everything in memory, so it joins on 10 MB. Then Sourcebook alone on 1 GB.
//
// Each query is asked once, of a store that was just opened, so caches start empty. All times include the call.
import { execFileSync } from 'node:child_process'
import { statSync } from 'node:fs'
import { join } from 'node:path'
import { makeScratch } from '../__test__/support/scratch.js'
import { openSourcebook } from '../lib/api.js'
import { Baseline } from './knowledge/baseline.js'
import { writeCorpus } from './knowledge/corpus.js'
import { miniSearchOf } from './knowledge/minisearch.js'
import { queriesOf } from './knowledge/sets.js'
import { dataFolder, longestStall, percentile, race, table, timed } from './measure.js'

const data = dataFolder()
const LIMIT = 10
const PER_SET = 100
const MB = 1e6

function sample(form, ...sets) {
  return sets.flatMap((set) => {
    const all = queriesOf(data, set)
    return Array.from({ length: PER_SET }, (_, nth) => all[Math.floor((nth * all.length) / PER_SET)][form])
  })
}

const QUERIES = {
  English: sample('text', 'covidqa', 'xquad-en', 'cosqa'),
  'Chinese keywords': sample('machine_keywords', 'devfaq-zh', 'tidb-links', 'cmrc2018'),
  'Chinese sentences': sample('text', 'devfaq-zh', 'tidb-links', 'drcd'),
}

async function latencies(search) {
  const rows = {}
  for (const [kind, queries] of Object.entries(QUERIES)) {
    const times = []
    for (const query of queries) {
      const start = performance.now()
      await search(query)
      times.push(performance.now() - start)
    }
    rows[`${kind}, p50, ms`] = percentile(times, 0.5)
    rows[`${kind}, p95, ms`] = percentile(times, 0.95)
  }
  return rows
}

async function sourcebook({ home, workspace }) {
  const importer = await openSourcebook({ home, workspace })
  const add = () => importer.call('kb_add', { path: '.' })
  let first
  const stall = await longestStall(async () => (first = await timed(add)))
  const { again } = await race({ again: add })
  const { storeBytes } = await importer.call('kb_stats')
  await importer.close()
  const book = await openSourcebook({ home, workspace })
  return {
    'Import, s': first.ms / 1000,
    'Unchanged import, ms': again,
    'Store, MB': storeBytes / MB,
    ...(await latencies((query) => book.call('kb_search', { query, limit: LIMIT })).finally(book.close)),
    'Longest wait of the event loop, ms': stall,
  }
}

async function baseline({ root, workspace }) {
  const file = join(root, 'baseline.sqlite')
  const importer = new Baseline(file)
  const { ms } = await timed(() => importer.addFolder(workspace))
  const { again } = await race({ again: () => importer.addFolder(workspace) })
  importer.close()
  const store = new Baseline(file)
  const times = await latencies((query) => store.search(query, LIMIT, 'literal'))
  store.close()
  return { 'Import, s': ms / 1000, 'Unchanged import, ms': again, 'Store, MB': statSync(file).size / MB, ...times }
}

async function miniSearch({ workspace }) {
  const { value: index, ms } = await timed(() => miniSearchOf(workspace))
  const times = await latencies((query) => index.search(query, LIMIT))
  return { 'Import, s': ms / 1000, 'Store, MB': index.bytes() / MB, ...times }
}

async function withCorpus(megabytes, work) {
  const scratch = makeScratch()
  try {
    return await work(scratch, writeCorpus(data, scratch.workspace, megabytes))
  } finally {
    scratch.remove()
  }
}

async function compare(megabytes, peers) {
  await withCorpus(megabytes, async (scratch, { files }) => {
    const ours = await sourcebook(scratch)
    const rows = Object.entries(ours).map(([Measure, Sourcebook]) => ({ Measure, Sourcebook }))
    for (const [name, measure] of Object.entries(peers)) {
      const theirs = await measure(scratch)
      for (const row of rows.filter(({ Measure }) => Measure in theirs)) {
        Object.assign(row, { [name]: theirs[row.Measure], [`× ${name}`]: theirs[row.Measure] / row.Sourcebook })
      }
    }
    table(`${megabytes} MB in ${files} files`, rows)
  })
}

/** In a process of its own, so that its peak memory is the import's and the searches'. */
function alone({ home, workspace }) {
  const script = join(import.meta.dirname, 'knowledge/alone.js')
  const input = JSON.stringify({ home, workspace, queries: Object.values(QUERIES).flat() })
  return JSON.parse(execFileSync(process.execPath, [script], { input }))
}

await compare(10, { baseline, MiniSearch: miniSearch })
await compare(100, { baseline })
const growth = []
for (const megabytes of [100, 1000]) {
  growth.push(
    await withCorpus(megabytes, (scratch, { files }) => ({ 'Text, MB': megabytes, files, ...alone(scratch) })),
  )
}
table('Growth', growth)
