// The citation check: what it catches, what it flags wrongly, and what it costs.
//
// Each corpus is imported, and one session runs searches in it. From a sentence of a hit, answers are generated that
// quote it faithfully, alter it, misplace it or credit an invented source; each goes through `check_citations`. A
// faithful answer counts as flagged if any citation is `mismatch` or `unretrieved`, and a spoiled one as caught.
// The natural answers are model-written and model-labelled. Times are medians of runs taken in turns, in that same
// session, so the check also pays for the receipts of every search before it. `--show` prints each miss.
import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { sourcebook } from '../__test__/support/cli.js'
import { startHost } from '../__test__/support/host.js'
import { makeScratch, writeFiles } from '../__test__/support/scratch.js'
import { openSourcebook } from '../lib/api.js'
import { answersFor, chooser, sentencesOf } from './citations/generated.js'
import { checkNaturalAnswers, scoreNatural } from './citations/natural.js'
import { dataFolder, longestStall, race, table } from './measure.js'

const data = dataFolder()
const option = (name) => process.argv.find((argument) => argument.startsWith(`--${name}`))
const choose = chooser(Number(option('seed=')?.split('=')[1] ?? 1))
const SEARCHES = Number(option('searches=')?.split('=')[1] ?? 200)
const show = (...what) => option('show') && console.error(...what)
const percent = (part, whole) => `${((100 * part) / whole).toFixed(2)}%`

const rowsOf = (set, name) =>
  gunzipSync(readFileSync(join(data, 'retrieval', set, `${name}.jsonl.gz`)))
    .toString()
    .trim()
    .split('\n')
    .map(JSON.parse)

/** Writes a retrieval set as files of twelve paragraphs, and gives its queries. */
const retrievalSet = (set) => (workspace) => {
  const paragraphs = rowsOf(set, 'corpus').map(({ text }) => text)
  for (let at = 0; at < paragraphs.length; at += 12) {
    writeFiles(workspace, { [`${set}/part-${at / 12}.md`]: paragraphs.slice(at, at + 12).join('\n\n') })
  }
  return rowsOf(set, 'queries').map(({ text }) => text)
}

function manuals(workspace) {
  execFileSync('tar', ['-xzf', '-'], { input: readFileSync(join(data, 'manuals/zh-manuals.tar.gz')), cwd: workspace })
  return ['tidb-links', 'devfaq-zh'].flatMap((set) => rowsOf(set, 'queries').map(({ text }) => text))
}

const CORPORA = {
  'xquad-en': retrievalSet('xquad-en'),
  covidqa: retrievalSet('covidqa'),
  cmrc2018: retrievalSet('cmrc2018'),
  drcd: retrievalSet('drcd'),
  manuals,
}

const isFlagged = ({ citations }) => citations.some(({ status }) => status === 'mismatch' || status === 'unretrieved')

async function judge(book, workspace, hits) {
  const outcomes = []
  for (const hit of hits) {
    const document = readFileSync(join(workspace, hit.path), 'utf8')
    for (const made of answersFor(hit, document, choose)) {
      const check = await book.call('check_citations', { answer: made.answer })
      const [flagged, quoted] = [isFlagged(check), check.citations.some(({ status }) => status === 'quoted')]
      outcomes.push({ ...made, flagged, quoted })
      const findings = check.citations.map(({ citation, finding }) => `${citation} ${finding}`)
      if (made.group === 'faithful' ? flagged || !quoted : !flagged)
        show(made.kind, JSON.stringify(made.answer), findings)
    }
  }
  return outcomes
}

/** An answer with a quotation from each of twenty hits. */
const twentyCitations = (hits, spoil = (words) => words) =>
  hits
    .flatMap((hit) =>
      sentencesOf(hit)
        .slice(0, 1)
        .map(({ words, line }) => `- 「${spoil(words)}」 (${hit.path}:${line})`),
    )
    .slice(0, 20)
    .join('\n')

async function cost(corpus, scratch, book, queries, hits) {
  const config = { citations: { enabled: false } }
  const plain = await openSourcebook({ home: scratch.home, workspace: scratch.workspace, config })
  const searches = (session) => async () => {
    for (let n = 0; n < 20; n++) await session.call('kb_search', { query: choose.pick(queries) })
  }
  const check = (answer) => () => book.call('check_citations', { answer })
  const spoiled = check(twentyCitations(hits, (words) => `${words} and more`))
  const ms = await race({ sound: check(twentyCitations(hits)), spoiled, searches: searches(book) }, 15)
  const { recorded, unrecorded } = await race({ recorded: searches(book), unrecorded: searches(plain) }, 15)
  await plain.close()
  return {
    corpus,
    '20 searches, ms': ms.searches,
    '20 citations, ms': ms.sound,
    'ratio (target ≤ 1)': ms.sound / ms.searches,
    '20 mismatches, ms': ms.spoiled,
    'search time with receipts / without': recorded / unrecorded,
    'longest stall, ms': await longestStall(spoiled),
  }
}

const [outcomes, costs] = [[], []]
for (const [corpus, write] of Object.entries(CORPORA)) {
  const scratch = makeScratch()
  const queries = write(scratch.workspace)
  const book = await openSourcebook({ home: scratch.home, workspace: scratch.workspace })
  await book.call('kb_add', { path: '.' })
  const hits = []
  for (let n = 0; n < SEARCHES; n++) {
    const found = await book.call('kb_search', { query: choose.pick(queries) })
    if (found.hits.length > 0) hits.push(choose.pick(found.hits))
  }
  outcomes.push(...(await judge(book, scratch.workspace, hits)).map((outcome) => ({ corpus, ...outcome })))
  costs.push(await cost(corpus, scratch, book, queries, hits))
  await book.close()
  scratch.remove()
}

function rates(name, some) {
  const of = (group) => some.filter((outcome) => outcome.group === group)
  const share = (group, key) =>
    `${percent(of(group).filter((one) => one[key]).length, of(group).length)} of ${of(group).length}`
  return {
    corpus: name,
    'faithful flagged (target 0)': of('faithful').filter(({ flagged }) => flagged).length,
    'faithful confirmed': share('faithful', 'quoted'),
    'altered caught (≥ 99%)': share('altered', 'flagged'),
    'wrong places caught (≥ 99%)': share('wrong place', 'flagged'),
    'invented sources caught (≥ 99%)': share('invented source', 'flagged'),
  }
}

const byCorpus = Object.entries(Object.groupBy(outcomes, ({ corpus }) => corpus))
table('Generated answers', [...byCorpus.map(([name, some]) => rates(name, some)), rates('all', outcomes)])

const natural = [...(await checkNaturalAnswers()), ...(await checkNaturalAnswers('more-answers.txt'))]
for (const { answer, expected, citations } of natural) {
  const found = citations.map(({ citation, finding }) => `${citation} ${finding}`)
  if (expected.join() !== citations.map(({ status }) => status).join()) show(JSON.stringify(answer), expected, found)
}
const score = scoreNatural(natural)
table('Natural answers, model-labelled', [
  {
    answers: score.answers,
    'with a false alarm (target < 2%)': `${score.falseAlarms} (${percent(score.falseAlarms, score.answers)})`,
    'faults caught': `${score.caught} of ${score.faults}`,
    'every status as labelled': score.exact,
  },
])
table('Cost in the library', costs)

/** The other ways in, on a real session of `turns` answers with twenty citations each. */
async function throughHost(turns) {
  const host = await startHost()
  try {
    const [query] = retrievalSet('cmrc2018')(host.workspace)
    const session = await host.newSession()
    await host.callTool(session, 'kb_add', { path: '.' })
    await host.callTool(session, 'kb_search', { query, limit: 25 })
    const search = async () =>
      (await fetch(`${host.api}/search?${new URLSearchParams({ q: query, limit: 25, sessionId: session })}`)).json()
    const text = `${twentyCitations((await search()).hits)}\n\nSee also (invented.md:3).`
    for (let turn = 0; turn < turns; turn++) await host.turn(session, 'Go on.', [{ text }])
    const post = (count) => async () => {
      const body = JSON.stringify({ answers: Array.from({ length: count }, () => ({ text, time: Date.now() })) })
      await (await fetch(`${host.api}/citations?sessionId=${session}`, { method: 'POST', body })).json()
    }
    const ms = await race({
      'HTTP: one answer': post(1),
      [`HTTP: ${turns} answers`]: post(turns),
      'host: a turn that calls check_citations': () => host.callTool(session, 'check_citations', { answer: text }),
      'host: a turn that calls kb_stats': () => host.callTool(session, 'kb_stats', {}),
      [`command: audit of ${turns} answers`]: () => sourcebook(host, ['audit', session]),
      'command: --version': () => sourcebook(host, ['--version']),
    })
    return Object.entries(ms).map(([way, time]) => ({ way, ms: time }))
  } finally {
    await host.dispose()
  }
}

if (!option('no-host')) table('Cost through the host and the command line', await throughHost(20))
