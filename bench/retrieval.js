// How well kb_search ranks, beside the design of dsh-knowledge and MiniSearch.
//
// Each document of a set becomes a file with a numbered name. Every engine is asked for 50 hits, a document counts at
// its best hit, and the measure is nDCG@10 with linear gains. The baseline's figure is the better of its two readings.
// Sourcebook answers every query. The peers are slow, so unless --all is given they answer an evenly spaced sample,
// on which Sourcebook is scored too.
import { basename } from 'node:path'
import { openScratchBook } from '../__test__/support/scratch.js'
import { Baseline } from './knowledge/baseline.js'
import { miniSearchOf } from './knowledge/minisearch.js'
import { documentsOf, gradesOf, queriesOf } from './knowledge/sets.js'
import { dataFolder, table } from './measure.js'

const DEPTH = 50
const SAMPLE = process.argv.includes('--all') ? Infinity : 150
const TARGET = 0.83

/** Each set, with the forms of its queries that are scored. */
const SETS = {
  capretrieval: ['text', 'machine_keywords'],
  cmrc2018: ['text', 'machine_keywords'],
  cosqa: ['text'],
  covidqa: ['text'],
  'devfaq-zh': ['text', 'machine_keywords'],
  drcd: ['text', 'machine_keywords', 'machine_simplified'],
  'tidb-links': ['text', 'machine_keywords'],
  'xquad-en': ['text'],
}

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length
const dcg = (gains) => gains.slice(0, 10).reduce((sum, gain, rank) => sum + gain / Math.log2(rank + 2), 0)

function ndcg(ranked, grades) {
  const gains = [...new Set(ranked)].map((id) => grades.get(id) ?? 0)
  return dcg(gains) / dcg([...grades.values()].toSorted((a, b) => b - a))
}

async function scoreSet(data, set, forms) {
  const [documents, queries, grades] = [documentsOf(data, set), queriesOf(data, set), gradesOf(data, set)]
  const files = Object.fromEntries(documents.map(({ text }, nth) => [`d${nth}x.md`, text]))
  const { book, workspace, dispose } = await openScratchBook({ files })
  await book.call('kb_add', { path: '.' })
  const baseline = new Baseline(':memory:')
  baseline.addFolder(workspace)
  const mini = miniSearchOf(workspace)
  const sample = queries.filter((_, nth) => nth % Math.max(1, Math.ceil(queries.length / SAMPLE)) === 0)

  const rows = []
  for (const form of forms) {
    const score = async (asked, search) => {
      const scores = []
      for (const query of asked) {
        const ids = (await search(query[form])).map(({ path }) => documents[parseInt(basename(path).slice(1), 10)].id)
        scores.push(ndcg(ids, grades.get(query._id)))
      }
      return mean(scores)
    }
    const ours = async (query) => (await book.call('kb_search', { query, limit: DEPTH })).hits
    const reading = (name) => score(sample, (query) => baseline.search(query, DEPTH, name))
    rows.push({
      set,
      queries: form,
      'Sourcebook, all': await score(queries, ours),
      Sourcebook: await score(sample, ours),
      baseline: Math.max(await reading('literal'), await reading('generous')),
      MiniSearch: await score(sample, (query) => mini.search(query, DEPTH)),
    })
  }
  baseline.close()
  await dispose()
  return rows
}

const rows = []
for (const [set, forms] of Object.entries(SETS)) rows.push(...(await scoreSet(dataFolder(), set, forms)))
const engines = Object.keys(rows[0]).slice(2)
const means = Object.fromEntries(engines.map((engine) => [engine, mean(rows.map((row) => row[engine]))]))
table('Ranking quality, nDCG@10', [
  ...rows.map((row) => ({ ...row, target: 'not below the baseline' })),
  { set: `mean of ${rows.length}`, ...means, target: `at least ${TARGET} on all` },
])
