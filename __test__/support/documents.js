// Makes small PDF, Office and EPUB files. Each is as plain as its format allows.
import { crc32, deflateRawSync, deflateSync } from 'node:zlib'

/** A ZIP archive of `{ name: text or bytes }`. */
export function zip(files) {
  const [entries, directory] = [[], []]
  let offset = 0
  for (const [path, content] of Object.entries(files)) {
    const [name, bytes] = [Buffer.from(path), Buffer.from(content)]
    const packed = deflateRawSync(bytes, { level: 1 })
    const fields = pack(
      [2, 20],
      [2, 0x800],
      [2, 8],
      [4, 0x210000],
      [4, crc32(bytes)],
      [4, packed.length],
      [4, bytes.length],
      [2, name.length],
      [2, 0],
    )
    entries.push(Buffer.concat([Buffer.from('PK\x03\x04'), fields, name, packed]))
    directory.push(Buffer.concat([Buffer.from('PK\x01\x02\x14\0'), fields, Buffer.alloc(10), pack([4, offset]), name]))
    offset += entries.at(-1).length
  }
  const index = Buffer.concat(directory)
  const end = pack([4, 0], [2, entries.length], [2, entries.length], [4, index.length], [4, offset], [2, 0])
  return Buffer.concat([...entries, index, Buffer.from('PK\x05\x06'), end])
}

/** Little-endian integers, each given as `[bytes, value]`. */
function pack(...fields) {
  return Buffer.concat(
    fields.map(([size, value]) => {
      const bytes = Buffer.alloc(size)
      bytes.writeUIntLE(value, 0, size)
      return bytes
    }),
  )
}

const stream = (data, entries = '') => {
  const bytes = deflateSync(data, { level: 1 }).toString('latin1')
  return `<<${entries}/Filter/FlateDecode/Length ${bytes.length}>>\nstream\n${bytes}\nendstream`
}

const cidFont = (encoding, extra = '', ordering = 'GB1') =>
  `<</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/${encoding}${extra}/DescendantFonts[<</Type/Font` +
  `/Subtype/CIDFontType0/BaseFont/STSong-Light/CIDSystemInfo<</Registry(Adobe)/Ordering(${ordering})/Supplement 2>>>>]>>`

const utf16 = (text) => Buffer.from(text, 'utf16le').swap16().toString('hex')

/** Instructions that draw `text` in 12-point type. It may be Latin or Chinese. */
export function drawText(text, x = 72, y = 720) {
  const shown = /^[ -~]*$/.test(text)
    ? `/Latin 12 Tf (${text.replace(/[()\\]/g, '\\$&')})`
    : `/Ucs 12 Tf <${utf16(text)}>`
  return `BT ${x} ${y} Td ${shown} Tj ET\n`
}

/** Instructions that fill the page with a picture. */
export const DRAW_PICTURE = 'q 612 0 0 792 0 0 cm /Picture Do Q\n'

/**
 * A PDF with a page for each string of instructions. No font is embedded. They are `Latin`, `Ucs`, `Gbk`,
 * `Vertical`, `Mapped` (whose codes 1, 2 and so on are the characters of `mapped`) and `Unmapped`.
 */
export function pdf(pages, { mapped = '', trailer = '' } = {}) {
  const pairs = [...mapped].map((character, index) => `<${utf16(String.fromCharCode(index + 1))}><${utf16(character)}>`)
  const fonts =
    `/Latin<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>/Ucs${cidFont('UniGB-UCS2-H')}/Gbk${cidFont('GBK-EUC-H')}` +
    `/Vertical${cidFont('UniGB-UCS2-V')}/Mapped${cidFont('Identity-H', '/ToUnicode 4 0 R', 'Identity')}` +
    `/Unmapped${cidFont('Identity-H', '', 'Identity')}`
  const objects = [
    '<</Type/Catalog/Pages 2 0 R>>',
    `<</Type/Pages/Count ${pages.length}/Kids[${pages.map((_, index) => `${6 + 2 * index} 0 R`).join(' ')}]>>`,
    `<</Font<<${fonts}>>/XObject<</Picture 5 0 R>>>>`,
    stream(
      `begincmap 1 begincodespacerange<0000><FFFF>endcodespacerange ${pairs.length} beginbfchar${pairs.join('')}endbfchar endcmap`,
    ),
    stream('\0', '/Subtype/Image/Width 1/Height 1/ColorSpace/DeviceGray/BitsPerComponent 8'),
    ...pages.flatMap((content, index) => [
      `<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources 3 0 R/Contents ${7 + 2 * index} 0 R>>`,
      stream(content),
    ]),
  ]
  let [body, table] = ['%PDF-1.7\n', '0000000000 65535 f \n']
  for (const [index, object] of objects.entries()) {
    table += `${String(body.length).padStart(10, '0')} 00000 n \n`
    body += `${index + 1} 0 obj\n${object}\nendobj\n`
  }
  const size = objects.length + 1
  const end = `xref\n0 ${size}\n${table}trailer\n<</Size ${size}/Root 1 0 R${trailer}>>\nstartxref\n${body.length}\n%%EOF\n`
  return Buffer.from(body + end, 'latin1')
}

const SCHEMAS = 'http://schemas.openxmlformats.org'
const NAMESPACES = Object.entries({
  w: 'wordprocessingml/2006/main',
  p: 'presentationml/2006/main',
  a: 'drawingml/2006/main',
  c: 'drawingml/2006/chart',
  m: 'officeDocument/2006/math',
  r: 'officeDocument/2006/relationships',
})
  .map(([prefix, path]) => `xmlns:${prefix}="${SCHEMAS}/${path}"`)
  .join(' ')

const root = (name, content) => `<${name} ${NAMESPACES}>${content}</${name}>`

/** Each of `targets` is `[kind, path]`, and gets the id `r0`, `r1` and so on. */
function relationships(targets) {
  const one = ([kind, path], index) =>
    `<Relationship Id="r${index}" Type="${SCHEMAS}/officeDocument/2006/relationships/${kind}" Target="${path}"/>`
  return `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${targets.map(one).join('')}</Relationships>`
}

function officePackage(main, type, parts) {
  const declared = `<Override PartName="/${main}" ContentType="application/vnd.openxmlformats-officedocument.${type}.main+xml"/>`
  return zip({
    '[Content_Types].xml': `<Types xmlns="${SCHEMAS}/package/2006/content-types"><Default Extension="xml" ContentType="application/xml"/>${declared}</Types>`,
    '_rels/.rels': relationships([['officeDocument', main]]),
    ...parts,
  })
}

/** A Word paragraph. */
export const paragraph = (text, properties = '') =>
  `<w:p><w:pPr>${properties}</w:pPr><w:r><w:t>${text}</w:t></w:r></w:p>`

/** A Word document whose body is the given XML. */
export const docx = (body) =>
  officePackage('word/document.xml', 'wordprocessingml.document', {
    'word/document.xml': root('w:document', `<w:body>${body}</w:body>`),
  })

/** A workbook of `{ name: rows }`. A cell is a string, a number, null, or `[number, format code or id]`. */
export function xlsx(sheets) {
  const formats = [0]
  const cell = (value, row, column) => {
    const place = `r="${String.fromCharCode(65 + column)}${row + 1}"`
    if (value === null) return ''
    if (typeof value === 'string') return `<c ${place} t="inlineStr"><is><t>${value}</t></is></c>`
    const [number, format = 0] = [value].flat()
    if (!formats.includes(format)) formats.push(format)
    return `<c ${place} s="${formats.indexOf(format)}"><v>${number}</v></c>`
  }
  const row = (cells, index) =>
    `<row r="${index + 1}">${cells.map((value, column) => cell(value, index, column)).join('')}</row>`
  const parts = Object.values(sheets).map((rows, index) => [
    `xl/worksheets/sheet${index}.xml`,
    root('worksheet', `<sheetData>${rows.map(row).join('')}</sheetData>`),
  ])
  const names = Object.keys(sheets).map(
    (name, index) => `<sheet name="${name}" sheetId="${index + 1}" r:id="r${index}"/>`,
  )
  const id = (format, index) => (typeof format === 'number' ? format : 164 + index)
  const codes = formats.map((format, index) =>
    typeof format === 'number' ? '' : `<numFmt numFmtId="${id(format, index)}" formatCode='${format}'/>`,
  )
  const styles = formats.map((format, index) => `<xf numFmtId="${id(format, index)}"/>`)
  return officePackage('xl/workbook.xml', 'spreadsheetml.sheet', {
    'xl/workbook.xml': root('workbook', `<sheets>${names.join('')}</sheets>`),
    'xl/_rels/workbook.xml.rels': relationships([
      ...parts.map(([path]) => ['worksheet', path.slice(3)]),
      ['styles', 'styles.xml'],
    ]),
    'xl/styles.xml': root('styleSheet', `<numFmts>${codes.join('')}</numFmts><cellXfs>${styles.join('')}</cellXfs>`),
    ...Object.fromEntries(parts),
  })
}

/** A PowerPoint shape that holds `text`, as the placeholder `role` if one is given. */
export const shape = (text, role) =>
  `<p:sp><p:nvSpPr><p:cNvPr id="2" name=""/><p:nvPr>${role ? `<p:ph type="${role}"/>` : ''}</p:nvPr></p:nvSpPr>` +
  `<p:txBody><a:p><a:r><a:t>${text}</a:t></a:r></a:p></p:txBody></p:sp>`

/** A presentation. A slide is `{ shapes, notes, chart }`; a chart is `{ category: value }`. */
export function pptx(slides) {
  const tree = (name, shapes) => root(name, `<p:cSld><p:spTree>${shapes}</p:spTree></p:cSld>`)
  const points = (values) => values.map((value, index) => `<c:pt idx="${index}"><c:v>${value}</c:v></c:pt>`).join('')
  const frame = `<p:graphicFrame><a:graphic><a:graphicData uri="${SCHEMAS}/drawingml/2006/chart"><c:chart r:id="r1"/></a:graphicData></a:graphic></p:graphicFrame>`
  const parts = slides.flatMap(({ shapes = '', notes = '', chart }, index) => [
    [`ppt/slides/slide${index}.xml`, tree('p:sld', shapes + (chart ? frame : ''))],
    [
      `ppt/slides/_rels/slide${index}.xml.rels`,
      relationships([
        ['notesSlide', `../notesSlides/notes${index}.xml`],
        ['chart', `../charts/chart${index}.xml`],
      ]),
    ],
    [`ppt/notesSlides/notes${index}.xml`, tree('p:notes', shape(notes, 'body'))],
    [
      `ppt/charts/chart${index}.xml`,
      root(
        'c:chartSpace',
        `<c:ser><c:tx><c:v>Sales</c:v></c:tx><c:cat>${points(Object.keys(chart ?? {}))}</c:cat><c:val>${points(Object.values(chart ?? {}))}</c:val></c:ser>`,
      ),
    ],
  ])
  const ids = slides.map((_, index) => `<p:sldId id="${256 + index}" r:id="r${index}"/>`)
  return officePackage('ppt/presentation.xml', 'presentationml.presentation', {
    'ppt/presentation.xml': root('p:presentation', `<p:sldIdLst>${ids.join('')}</p:sldIdLst>`),
    'ppt/_rels/presentation.xml.rels': relationships(slides.map((_, index) => ['slide', `slides/slide${index}.xml`])),
    ...Object.fromEntries(parts),
  })
}

/** A book whose chapters have the given bodies. `extra` adds or replaces files. */
export function epub(title, chapters, extra = {}) {
  const items = chapters.map((_, index) => `<item id="c${index}" href="../text/part%20${index}.xhtml"/>`)
  const spine = chapters.map((_, index) => `<itemref idref="c${index}"/>`)
  return zip({
    mimetype: 'application/epub+zip',
    'META-INF/container.xml': '<container><rootfiles><rootfile full-path="book/index.opf"/></rootfiles></container>',
    'book/index.opf': `<package><metadata><dc:title>${title}</dc:title></metadata><manifest>${items.toReversed().join('')}</manifest><spine>${spine.join('')}</spine></package>`,
    ...Object.fromEntries(
      chapters.map((body, index) => [
        `text/part ${index}.xhtml`,
        `<html><head><title/></head><body>${body}</body></html>`,
      ]),
    ),
    ...extra,
  })
}

/** The text of each page, slide or sheet of what `extract` gave. */
export function pageTexts({ text, pages }) {
  const lines = text.split('\n')
  return pages.map(({ startLine }, index) =>
    lines
      .slice(startLine - 1, (pages[index + 1]?.startLine ?? Infinity) - 1)
      .join('\n')
      .trim(),
  )
}
