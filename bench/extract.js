// Reading documents, beside the npm peers: quality on labelled files, then wall time through `book.extract`,
// which includes the trip to a parser process and back. Each contender reads the same bytes several times
// after a warm-up, and the median counts. They do not take turns, or each would pay for the other's garbage.
// The generated files are the usual size and then ten times that.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { gunzipSync } from 'node:zlib'
import { Readability } from '@mozilla/readability'
import { parseHTML } from 'linkedom'
import mammoth from 'mammoth'
import { getDocument } from 'pdfjs-dist/legacy/build/pdf.mjs'
import Turndown from 'turndown'
import { sourcebook } from '../__test__/support/cli.js'
import { docx, drawText, pageTexts, paragraph, pdf, xlsx } from '../__test__/support/documents.js'
import { openScratchBook } from '../__test__/support/scratch.js'
import { dataFolder, longestStall, race, table, timed } from './measure.js'

const data = dataFolder()
const load = (...path) => readFileSync(join(data, ...path))
const scratch = await openScratchBook()
const { book } = scratch

const articles = Object.entries(JSON.parse(load('articles/ground-truth.json'))).map(([id, { url, articleBody }]) => ({
  name: 'page.html',
  url,
  articleBody,
  bytes: gunzipSync(load('articles/html', `${id}.html.gz`)),
}))
const documents = Object.entries(JSON.parse(load('documents/expected.json'))).map(([name, expected]) => ({
  name,
  ...expected,
  bytes: load('documents', name),
}))

const ours = ({ bytes, name, url }) => book.extract(bytes, { name, url })
const turndown = new Turndown({ codeBlockStyle: 'fenced' })
const readability = ({ bytes }) => new Readability(parseHTML(bytes.toString()).document).parse()
const pdfjsFolder = (name) => fileURLToPath(import.meta.resolve(`pdfjs-dist/${name}/`))

async function pdfjs({ bytes }) {
  const resources = { cMapUrl: pdfjsFolder('cmaps'), standardFontDataUrl: pdfjsFolder('standard_fonts') }
  const file = await getDocument({ data: new Uint8Array(bytes), verbosity: 0, ...resources }).promise
  for (let page = 1; page <= file.numPages; page++) await (await file.getPage(page)).getTextContent()
  await file.loadingTask.destroy()
}

/** How often each run of four words occurs. */
function shingles(text) {
  const words = text.match(/[\p{L}\p{N}_]+/gu) ?? []
  const runs = words.slice(0, Math.max(1, words.length - 3)).map((_, index) => words.slice(index, index + 4).join(' '))
  return { total: runs.length, counts: Map.groupBy(runs, (run) => run) }
}

/** The metric of Scrapinghub's article extraction benchmark: precision and recall are averaged over pages. */
async function articleScore(extractText) {
  const [precisions, recalls] = [[], []]
  for (const article of articles) {
    const [want, got] = [shingles(article.articleBody), shingles(await extractText(article))]
    const shared = [...got.counts].reduce(
      (sum, [run, found]) => sum + Math.min(found.length, want.counts.get(run)?.length ?? 0),
      0,
    )
    if (got.total) precisions.push(shared / got.total)
    if (want.total) recalls.push(shared / want.total)
  }
  const [precision, recall] = [precisions, recalls].map((values) => values.reduce((a, b) => a + b) / values.length)
  return { precision, recall, F1: (2 * precision * recall) / (precision + recall) }
}

/** Whether a file is refused as labelled, or has each phrase on its page, layout and Markdown marks aside. */
async function isRight(file) {
  const fold = (text) => text.normalize('NFKC').replace(/[\s\p{Cf}*_`\\|#~[\]>]/gu, '')
  const result = await ours(file).catch((error) => error)
  if (result.code) return result.code.toLowerCase().replaceAll('_', '-') === file.refusal
  return (
    !file.refusal &&
    file.phrases.every(({ text, page }) => fold(page ? pageTexts(result)[page - 1] : result.text).includes(fold(text)))
  )
}

const first = await timed(() => ours(articles[0]))
table(`Main content of ${articles.length} articles`, [
  { reader: 'Sourcebook', ...(await articleScore(async (article) => (await ours(article)).text)), target: 0.96 },
  { reader: 'Readability.js', ...(await articleScore((article) => readability(article)?.textContent ?? '')) },
])
const right = (await Promise.all(documents.map(isRight))).filter(Boolean).length
table('Labelled documents', [{ 'read or rightly refused': right, target: documents.length }])

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index))
const SENTENCE = 'The billing database moved to its new home in September, and no customer noticed'
const longPdf = (pages) => [
  {
    bytes: pdf(
      times(pages, (page) => times(45, (line) => drawText(`${SENTENCE} ${page}`, 50, 750 - 15 * line)).join('')),
    ),
  },
]
const longDocx = (count) => [{ bytes: docx(times(count, (index) => paragraph(`${SENTENCE} ${index}.`)).join('')) }]
const longXlsx = (rows) => [
  { bytes: xlsx({ Log: times(rows, (row) => [row, `item ${row}`, [46082, 14], [row / 7, '0.00'], SENTENCE]) }) },
]
const labelled = (extension) => documents.filter(({ name, refusal }) => name.endsWith(extension) && !refusal)
const PEERS = {
  html: ['Readability, linkedom, turndown', (file) => turndown.turndown(readability(file)?.content ?? ''), 5],
  pdf: ['pdfjs-dist', pdfjs, 4],
  docx: ['mammoth', ({ bytes }) => mammoth.convertToMarkdown({ buffer: bytes }), 5],
}

const rows = []
for (const [input, files, rounds, [peer, theirs, target] = []] of [
  [`${articles.length} articles`, articles, 3, PEERS.html],
  ['labelled PDFs', labelled('.pdf'), 3, PEERS.pdf],
  ['PDF, 100 pages', longPdf(100), 3, PEERS.pdf],
  ['PDF, 1,000 pages', longPdf(1000), 1, PEERS.pdf],
  ['labelled DOCX', labelled('.docx'), 15, PEERS.docx],
  ['DOCX, 2,000 paragraphs', longDocx(2000), 5, PEERS.docx],
  ['DOCX, 20,000 paragraphs', longDocx(20_000), 3, PEERS.docx],
  ['XLSX, 10,000 rows', longXlsx(10_000), 3],
  ['XLSX, 100,000 rows', longXlsx(100_000), 1],
]) {
  const each = (read) => async () => {
    for (const file of files) await read(file)
  }
  const ms = await race({ ours: each(ours) }, rounds)
  if (theirs) Object.assign(ms, await race({ theirs: each(theirs) }, rounds))
  rows.push({ input, ms: ms.ours, peer, 'peer ms': ms.theirs, 'times as fast': theirs && ms.theirs / ms.ours, target })
}
table('Time through book.extract', rows)

const [long] = longPdf(1000)
const command = ['extract', join(data, 'documents', labelled('.pdf')[0].name)]
table('Starting up, and the event loop', [
  { measure: 'first article, with the start of a parser', ms: first.ms },
  { measure: 'sourcebook extract, one PDF', ms: (await race({ ours: () => sourcebook(scratch, command) }, 3)).ours },
  { measure: 'longest stall during a 1,000-page PDF', ms: await longestStall(() => ours(long)) },
])
await scratch.dispose()
