import { afterAll, beforeAll, expect, test } from '@jest/globals'
import { docx, epub, pageTexts, paragraph, pptx, shape, xlsx, zip } from '../support/documents.js'
import { openScratchBook } from '../support/scratch.js'

let scratch
beforeAll(async () => {
  scratch = await openScratchBook()
})
afterAll(() => scratch.dispose())

// The name is wrong on purpose: the bytes decide.
const read = (bytes) => scratch.book.extract(bytes, { name: 'file.txt' })
const run = (text, properties = '') => `<w:r><w:rPr>${properties}</w:rPr><w:t>${text}</w:t></w:r>`
const cell = (text, properties = '') => `<w:tc><w:tcPr>${properties}</w:tcPr>${paragraph(text)}</w:tc>`
const symbol = (text) => `<m:r><m:t>${text}</m:t></m:r>`

test('Word: headings, marks that change the meaning, merged cells and formulas', async () => {
  const { text, format } = await read(
    docx(
      paragraph('合同', '<w:outlineLvl w:val="0"/>') +
        `<w:p>${run('$5', '<w:strike/>')}${run('hidden', '<w:vanish/>')}${run('10')}${run('6', '<w:vertAlign w:val="superscript"/>')}</w:p>` +
        `<w:tbl><w:tr>${cell('东区', '<w:vMerge w:val="restart"/>')}${cell('1')}</w:tr><w:tr>${cell('', '<w:vMerge/>')}${cell('2')}</w:tr></w:tbl>` +
        `<w:p><m:oMath><m:f><m:num>${symbol('a')}</m:num><m:den><m:sSup><m:e>${symbol('b')}</m:e><m:sup>${symbol('2')}</m:sup></m:sSup></m:den></m:f></m:oMath></w:p>`,
    ),
  )
  expect(format).toBe('docx')
  expect(text).toBe('# 合同\n\n~~$5~~10^6\n\n| 东区 | 1 |\n| --- | --- |\n| 东区 | 2 |\n\n$\\frac{a}{b^{2}}$\n')
})

test('Excel: every sheet by name, with cells as shown and blanks blank', async () => {
  const document = await read(
    xlsx({
      数据: [
        ['NA', null, 3],
        ['007', [46082, 14], null],
      ],
      Empty: [],
      Formats: [
        [
          0.1 + 0.2,
          [0.256, '0.0%'],
          [-1234.5, '#,##0.00;(#,##0.00)'],
          [46082, 'yyyy"年"m"月"d"日"'],
          [0.75, 20],
          13812345678,
        ],
      ],
    }),
  )
  expect(document.pages.map(({ name }) => name)).toEqual(['数据', 'Empty', 'Formats'])
  expect(pageTexts(document)).toEqual([
    '## 数据\n\n| NA | | 3 |\n| --- | --- | --- |\n| 007 | 2026-03-01 | |',
    '## Empty',
    expect.stringContaining('| 0.3 | 25.6% | (1,234.50) | 2026年3月1日 | 18:00 | 13812345678 |'),
  ])
})

test('Excel: 100,000 rows are all read', async () => {
  const { text, warnings } = await read(
    xlsx({ Log: Array.from({ length: 100_000 }, (_, index) => [index, `row ${index}`]) }),
  )
  expect(text.match(/\| row \d+ \|$/gm)).toHaveLength(100_000)
  expect(warnings).toEqual([])
})

test('PowerPoint: notes, grouped shapes and chart data, each on its slide', async () => {
  const document = await read(
    pptx([
      { shapes: shape('路线图', 'title'), notes: 'Speak slowly' },
      {},
      { shapes: `<p:grpSp><p:grpSp>${shape('grouped')}</p:grpSp></p:grpSp>`, chart: { East: 19.2, West: 21.4 } },
    ]),
  )
  expect(document.pageUnit).toBe('slide')
  expect(pageTexts(document)).toEqual([
    '## 路线图\n\nNotes: Speak slowly',
    '',
    'grouped\n\nCategories: East, West\n\nSales: 19.2, 21.4',
  ])
})

test('EPUB: chapters in the order of the spine', async () => {
  const { title, text } = await read(epub('诗集', ['<h1>一</h1><p>甲<br/>乙</p>', '<p>丙</p>']))
  expect({ title, text }).toEqual({ title: '诗集', text: '# 一\n\n甲\n乙\n\n丙\n' })
})

test('OpenDocument: repeated cells are spelled out, and padding is not', async () => {
  const rows =
    '<table-row><table-cell number-columns-repeated="2"><p>a<s/>b</p></table-cell><table-cell number-columns-repeated="999"/></table-row>' +
    '<table-row number-rows-repeated="1048000"><table-cell/></table-row>'
  const { text } = await read(
    zip({
      'META-INF/manifest.xml': '<manifest/>',
      'content.xml': `<spreadsheet><table name="表">${rows}</table></spreadsheet>`,
    }),
  )
  expect(text).toBe('## 表\n\n| a b | a b |\n| --- | --- |\n')
})

const drm = { 'META-INF/encryption.xml': '<encryption><CipherReference URI="text/part%200.xhtml"/></encryption>' }

test.each([
  ['UNSUPPORTED_FORMAT', 'a plain archive', zip({ 'a.txt': 'text' })],
  ['UNSUPPORTED_FORMAT', 'a picture', Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex')],
  ['DAMAGED', 'a cut Word file', docx(paragraph('text')).subarray(0, 500)],
  ['DAMAGED', 'a cut Office 97 file', Buffer.from('d0cf11e0a1b11ae1'.padEnd(600, '0'), 'hex')],
  ['NO_TEXT_LAYER', 'an empty Word file', docx('<w:p/>')],
  ['NO_TEXT_LAYER', 'an empty workbook', xlsx({ Sheet1: [] })],
  ['ENCRYPTED', 'a book with DRM', epub('Locked', ['<p>x</p>'], drm)],
])('%s: %s', async (code, _, bytes) => {
  await expect(read(bytes)).rejects.toMatchObject({ code, message: expect.stringMatching(`^${code}: `) })
})
