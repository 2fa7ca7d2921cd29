import { afterAll, beforeAll, describe, expect, test } from '@jest/globals'
import { DRAW_PICTURE, drawText, pageTexts, pdf } from '../support/documents.js'
import { openScratchBook } from '../support/scratch.js'

let scratch
beforeAll(async () => {
  scratch = await openScratchBook()
})
afterAll(() => scratch.dispose())

const read = (bytes) => scratch.book.extract(bytes, { name: 'file.bin' })
const textOf = async (page, options) => (await read(pdf([page], options))).text.trim()
const show = (font, codes) => `BT 72 720 Td /${font} 12 Tf <${codes}> Tj ET\n`
const column = (lines, x, pitch = 14) => lines.map((line, index) => drawText(line, x, 700 - pitch * index))

describe('characters', () => {
  test.each([
    ['Gbk', 'CDA8D6AA'],
    ['Ucs', '901A77E5'],
  ])('the %s font needs no ToUnicode', async (font, codes) => {
    expect(await textOf(show(font, codes))).toBe('通知')
  })

  test('radicals and ligatures become what they look like', async () => {
    expect(await textOf(show('Mapped', '00010002000300040005'), { mapped: '\u2F42件\u2ED3度\uFB01' })).toBe(
      '文件长度fi',
    )
  })

  test('spaces appear between words, and not between Chinese characters', async () => {
    expect(await textOf('BT 72 720 Td /Latin 12 Tf [(ker)20(ned)-280(words)] TJ ET')).toBe('kerned words')
    expect(await textOf(`BT 5 Tc ET ${drawText('放假通知')}${drawText('SPACED OUT', 72, 600)}`)).toBe(
      '放假通知\n\nSPACED OUT',
    )
    expect(await textOf(drawText('放\u3000假\u3000通\u3000知'))).toBe('放假通知')
  })

  test('text printed twice for boldness is read once', async () => {
    expect(await textOf(drawText('Hello all') + drawText('Hello all', 72.4))).toBe('Hello all')
  })

  test('vertical text is read down, then leftwards', async () => {
    expect(await textOf('BT /Vertical 12 Tf 300 700 Td <901A77E5> Tj -18 0 Td <653E5047> Tj ET')).toBe('通知\n放假')
  })
})

describe('layout', () => {
  const left = column(
    [
      'The left column begins with this line and',
      'carries on to a second line of equal effi-',
      'ciency, and then it ends on the third line.',
    ],
    50,
  )
  const right = column(
    [
      'The right column starts over here and it',
      'also runs on for a second line before it',
      'comes to rest on its own last line too.',
    ],
    320,
  )

  test.each([
    ['in order', [...left, ...right]],
    ['right first', [...right, ...left]],
    ['line by line', left.flatMap((line, index) => [line, right[index]])],
  ])('columns drawn %s are read in order', async (_, lines) => {
    expect(await textOf(lines.join(''))).toMatch(
      /^The left .* equal efficiency, .* third line\.\n\nThe right .* line too\.$/,
    )
  })

  const columns = [
    column(['Name', 'Bolt', 'Nut'], 50, 18),
    column(['Size', 'M4', 'M6'], 200, 18),
    column(['Count', '10', '20'], 320, 18),
  ]
  const table = '| Name | Size | Count |\n| --- | --- | --- |\n| Bolt | M4 | 10 |\n| Nut | M6 | 20 |'

  test('a table without borders has a line per row, however it was drawn', async () => {
    expect(await textOf(columns.flat().join(''))).toBe(table)
    const byRow = [0, 1, 2].flatMap((row) => columns.map((cells) => cells[row])).join('')
    expect(await textOf(byRow)).toBe(table)
    expect(await textOf(byRow.replace('(M4)', '()'))).toBe(table.replace('M4 ', ''))
  })

  test('borders decide the cells where there are any', async () => {
    const borders =
      '45 715 m 400 715 l 45 695 m 400 695 l 45 660 m 400 660 l 45 715 m 45 660 l 190 715 m 190 660 l 400 715 m 400 660 l S\n'
    const cells = [
      drawText('Item', 50, 700),
      drawText('Note', 195, 700),
      drawText('Bolt', 50, 675),
      drawText('wraps onto', 195, 682),
      drawText('two lines', 195, 668),
    ]
    expect(await textOf(borders + cells.join(''))).toBe(
      '| Item | Note |\n| --- | --- |\n| Bolt | wraps onto two lines |',
    )
  })
})

describe('what cannot be read', () => {
  test('a page that is a picture is named, and keeps its number', async () => {
    const document = await read(pdf([drawText('one'), DRAW_PICTURE, '', drawText('four')]))
    expect(pageTexts(document)).toEqual(['one', '', '', 'four'])
    expect(document.warnings).toEqual([expect.stringMatching(/OCR.*: page 2\.$/)])
  })

  test('text in a font that gives no characters is left out, with a warning', async () => {
    const noise = drawText('!"#$%&!"# $%!" #&$!')
    const document = await read(pdf([drawText('one'), show('Unmapped', '0A010A020A03'), noise]))
    expect(pageTexts(document)).toEqual(['one', '', ''])
    expect(document.warnings).toEqual([expect.stringMatching(/pages 2-3\.$/)])
  })

  test('a file that is cut short gives the pages that it has', async () => {
    const whole = pdf([drawText('one'), drawText('two'), drawText('three')])
    const document = await read(whole.subarray(0, whole.indexOf('\n9 0 obj')))
    expect(document.text.trim()).toBe('one')
    expect(document.warnings.join(' ')).toMatch(/cut short.*pages 2-3/)
  })

  const key = (byte) => `<${byte.repeat(32)}>`
  const trailer = `/ID[<01><01>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O${key('11')}/U${key('22')}>>`

  test.each([
    ['NO_TEXT_LAYER', pdf([DRAW_PICTURE])],
    ['NO_TEXT_LAYER', pdf([show('Unmapped', '0A010A02')])],
    ['ENCRYPTED', pdf([drawText('secret')], { trailer })],
    ['DAMAGED', pdf([drawText('lost')]).subarray(0, 300)],
  ])('%s is refused', async (code, bytes) => {
    await expect(read(bytes)).rejects.toMatchObject({ code })
  })
})

test('a thousand pages each start where their anchor says', async () => {
  const expected = Array.from({ length: 1000 }, (_, index) => `Page ${index + 1}`)
  expect(pageTexts(await read(pdf(expected.map((text) => drawText(text)))))).toEqual(expected)
})
