// The natural answers in `data/citations`, checked in a session that has read their sources.
import { readdirSync, readFileSync } from 'node:fs'
import { join, relative } from 'node:path'
import { fileURLToPath } from 'node:url'
import { startWeb } from '../../__test__/support/web.js'

const DATA = fileURLToPath(new URL('../data/citations', import.meta.url))
const read = (path) => readFileSync(join(DATA, path), 'utf8').replaceAll('\r\n', '\n')

const PAGES = {
  'https://harbour.example/pricing': 'pricing.html',
  'https://harbour.example/zh/release-3.2': 'release.html',
}

/** A PDF with a line of Helvetica for each line of each page. */
function pdfOf(pages) {
  const objects = [
    '<</Type/Catalog/Pages 2 0 R>>',
    `<</Type/Pages/Count ${pages.length}/Kids[${pages.map((_, index) => `${4 + 2 * index} 0 R`).join(' ')}]>>`,
    '<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>',
    ...pages.flatMap((page, index) => {
      const stream = `BT/F 11 Tf 14 TL 50 750 Td ${page.replace(/.+/g, "($&)'")} ET`
      return [
        `<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>/Contents ${5 + 2 * index} 0 R>>`,
        `<</Length ${stream.length}>>\nstream\n${stream}\nendstream`,
      ]
    }),
  ]
  let [body, table] = ['%PDF-1.4\n', '0000000000 65535 f \n']
  for (const [index, object] of objects.entries()) {
    table += `${String(body.length).padStart(10, '0')} 00000 n \n`
    body += `${index + 1} 0 obj\n${object}\nendobj\n`
  }
  const size = objects.length + 1
  return `${body}xref\n0 ${size}\n${table}trailer\n<</Size ${size}/Root 1 0 R>>\nstartxref\n${body.length}\n%%EOF\n`
}

function workspaceFiles() {
  const root = join(DATA, 'sources')
  const paths = readdirSync(root, { recursive: true, withFileTypes: true })
    .filter((entry) => /\.(md|ts)$/.test(entry.name))
    .map((entry) => relative(root, join(entry.parentPath, entry.name)))
  const texts = paths.map((path) => [path, read(`sources/${path}`)])
  return { ...Object.fromEntries(texts), 'report.pdf': pdfOf(read('sources/report.txt').split('===\n')) }
}

/** Each answer of a file, with the statuses that it is labelled with and the citations that the check gave. */
export async function checkNaturalAnswers(file = 'answers.txt') {
  const web = await startWeb(
    Object.fromEntries(Object.entries(PAGES).map(([url, name]) => [url, read(`sources/web/${name}`)])),
  )
  web.search = () => Object.keys(PAGES).map((url) => ({ url, title: 'Harbour' }))
  const files = workspaceFiles()
  const { book, dispose } = await web.openBook({ files, config: { search: { excerptTimeoutMs: 50_000 } } })
  try {
    await book.call('kb_add', { path: '.' })
    for (const path of Object.keys(files)) await book.call('kb_read', { path })
    await book.call('verified_search', { query: 'Harbour Team plan build minutes 港湾 发布 升级' })
    const results = []
    for (const [, labels, answer] of read(file).matchAll(/^===(.*)\n([^]*?)(?=^===|$(?![^]))/gm)) {
      const { citations } = await book.call('check_citations', { answer })
      results.push({ answer, expected: labels.match(/\w+/g) ?? [], citations })
    }
    return results
  } finally {
    await dispose()
    web.close()
  }
}

const isFault = (status) => status === 'mismatch' || status === 'unretrieved'

/** Counts over the results of `checkNaturalAnswers`. */
export function scoreNatural(results) {
  const rows = results.map(({ expected, citations }) => {
    const statuses = citations.map(({ status }) => status)
    return { wanted: expected.filter(isFault).length, raised: statuses.filter(isFault).length, expected, statuses }
  })
  const sum = (value) => rows.reduce((total, row) => total + Number(value(row)), 0)
  return {
    answers: rows.length,
    exact: sum(({ expected, statuses }) => expected.join() === statuses.join()),
    falseAlarms: sum(({ wanted, raised }) => raised > wanted),
    faults: sum(({ wanted }) => wanted),
    caught: sum(({ wanted, raised }) => Math.min(wanted, raised)),
  }
}
