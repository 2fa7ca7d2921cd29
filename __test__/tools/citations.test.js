// check_citations, on what the other tools of the same book have shown.
import { afterEach, beforeEach, expect, test } from '@jest/globals'
import { checkNaturalAnswers, scoreNatural } from '../../bench/citations/natural.js'
import { drawText, pdf } from '../support/documents.js'
import { writeFiles } from '../support/scratch.js'
import { startWeb } from '../support/web.js'

const RULE = 'Production deploys are frozen on Fridays after 15:00'
const FILES = {
  'notes/deploy.md': `# Deploy\n\n${RULE}.\n回滚不会撤销数据库迁移，请提前确认兼容性。\n\nNobody has read this last line.\n`,
  'notes/unread.md': 'Imported, and never shown.',
  'report.pdf': pdf([drawText('Cover'), drawText('Revenue grew by 12 percent in the third quarter.')]),
}
const [FETCHED, PROVIDED, TITLED] = ['fetched', 'provided', 'titled'].map((name) => `https://${name}.example/page`)

let web
let scratch
const check = async (answer) => (await scratch.book.call('check_citations', { answer })).citations

beforeEach(async () => {
  web = await startWeb({ [FETCHED]: '<p>The Acme gateway listens on port 8443 by default.' })
  web.search = () => [
    { url: FETCHED },
    { url: PROVIDED, excerpt: 'Acme was founded in a small garage.' },
    { url: TITLED },
  ]
  scratch = await web.openBook({ files: FILES, config: { search: { excerptTimeoutMs: 50_000 } } })
  await scratch.book.call('kb_add', { path: '.' })
  await scratch.book.call('kb_read', { path: 'notes/deploy.md', end_line: 4 })
  await scratch.book.call('kb_read', { path: 'report.pdf' })
  await scratch.book.call('verified_search', { query: 'Acme gateway port' })
})
afterEach(() => scratch.dispose().then(web.close))

test('each way of citing gets its status', async () => {
  const cases = [
    [`"${RULE}" (notes/deploy.md:3)`, 'quoted'],
    ['deploy.md 第3–4行写道：“回滚不会撤销数据库迁移,请提前确认兼容性”', 'quoted'],
    ['"Production **deploys** are frozen … after 15:00" (notes/deploy.md:3)', 'quoted'],
    ['> Revenue grew by 12 percent\n\n(report.pdf p.2)', 'quoted'],
    [`It "listens on port 8443 by default" [1].\n\n[1] ${FETCHED}`, 'quoted'],
    ['Avoid the end of the week, the "freeze" (notes/deploy.md:3).', 'retrieved'],
    [`"Acme was founded in a small garage" ([source](${PROVIDED}))`, 'retrieved'],
    [`"${RULE.replace('15', '16')}" (notes/deploy.md:3)`, 'mismatch'],
    ['“回滚会撤销数据库迁移，请提前确认兼容性”（notes/deploy.md:4）', 'mismatch'],
    ['"Revenue grew by 12 percent" (report.pdf p.1)', 'mismatch'],
    ['The end says so (notes/deploy.md:6).', 'mismatch'],
    ['It is documented (notes/unread.md:1).', 'unretrieved'],
    [`According to ${TITLED}, Acme is large.`, 'unretrieved'],
    ['Run this:\n\n```sh\ncat notes/unread.md:1\ncurl https://other.example/\n```'],
    ['I will create docs/plan.md next.'],
  ]
  const verdicts = []
  for (const [answer] of cases) verdicts.push([answer, ...(await check(answer)).map(({ status }) => status)])
  expect(verdicts).toEqual(cases)
})

test('a mismatch gives the nearest real passage, and a paraphrase its missing figures', async () => {
  expect(await check(`"${RULE}" (notes/deploy.md:1)`)).toMatchObject([
    { finding: 'quote_elsewhere', nearest: { source: 'notes/deploy.md', startLine: 3 } },
  ])
  expect(await check('Revenue rose 21 percent (report.pdf p.2).')).toMatchObject([{ missingFigures: ['21'] }])
})

test('a verdict stands when the source has changed, and says so', async () => {
  writeFiles(scratch.workspace, { 'notes/deploy.md': 'Deploy whenever you like.' })
  expect(await check(`"${RULE}" (notes/deploy.md:3)`)).toMatchObject([{ status: 'quoted', changed: true }])
})

test('an attachment is cited by its name', async () => {
  const { attachmentId } = await scratch.book.attach(Buffer.from(`a\n${RULE}`), { name: '发布 规则.txt' })
  const answer = `"${RULE}" (发布 规则.txt:2)`
  expect(await check(answer)).not.toMatchObject([{ status: 'quoted' }])
  await scratch.book.call('read_attachment', { attachment_id: attachmentId })
  expect(await check(answer)).toMatchObject([{ status: 'quoted', passage: { origin: 'attachment' } }])
})

test('the natural answers raise no false alarm, and no fault in them is missed', async () => {
  const { falseAlarms, faults, caught } = scoreNatural(await checkNaturalAnswers())
  expect({ falseAlarms, caught }).toEqual({ falseAlarms: 0, caught: faults })
})
