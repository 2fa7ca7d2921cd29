// What the model gets out of documents and pictures.
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals'
import { ask, filesAfter, imagesIn, makePng, MODELS_WITH_A_SEER, textOf, upload } from '../support/attachments.js'
import { drawText, DRAW_PICTURE, pdf, xlsx } from '../support/documents.js'
import { startHost } from '../support/host.js'

let host
beforeAll(async () => {
  host = await startHost({ patch: [MODELS_WITH_A_SEER] })
})
afterAll(() => host?.dispose())

describe('documents', () => {
  const pageText = (page) =>
    page === 217 ? 'The warranty lasts 37 months.' : `Ordinary words of sheet number ${page}.`
  const manual = pdf(Array.from({ length: 300 }, (_, index) => drawText(pageText(index + 1))))

  test('a 300-page PDF is counted in the notice, answers a query in one call, and can be cited', async () => {
    const session = await host.newSession()
    await upload(host, session, 'manual.pdf', manual)
    await upload(host, session, 'sales.xlsx', xlsx({ North: [['a', 1]], South: [['b', 2]] }))
    await upload(host, session, 'scan.pdf', pdf([DRAW_PICTURE]))
    const [file, workbook, scan] = filesAfter(await host.turn(session, 'Manual'), 'Manual')
    expect([file.pages, workbook.sheets, scan.note]).toEqual([300, 2, expect.stringContaining('NO_TEXT_LAYER')])

    const read = (args) => host.callTool(session, 'read_attachment', { attachment_id: file.attachment_id, ...args })
    expect(await read({ query: 'how long is the warranty' })).toMatch(
      /<source untrusted page="217"[^>]*>\nThe warranty/,
    )
    expect((await read({ page: 5 })).match(/number \d+/g)).toEqual(['number 5'])
    expect(await read({ page: 301 })).toMatch(/INVALID_ARGS.*300/)
    const labelled = [...(await read({})).matchAll(/page="(\d+)"[^>]*>\nOrdinary words of sheet number (\d+)/g)]
    expect(labelled.length > 1 && labelled.every(([, label, page]) => label === page)).toBe(true)

    const answer = 'The manual says "The warranty lasts 37 months." (manual.pdf p.217)'
    expect(await host.callTool(session, 'check_citations', { answer })).toContain('quoted')
  })

  test('kb_add takes an attachment, which other sessions then find', async () => {
    const session = await host.newSession()
    const { attachmentId } = await upload(host, session, 'manual.pdf', manual)
    await host.callTool(session, 'kb_add', { attachment_id: attachmentId })
    const found = await host.callTool(await host.newSession(), 'kb_search', { query: 'warranty' })
    expect(found).toMatch(/manual\.pdf[^]*37 months/)
  })
})

describe('pictures', () => {
  const picture = makePng(40, 30)

  async function sessionWith(model) {
    const sessionId = await host.newSession()
    const { current } = await host.rpc('session.models', { sessionId })
    await host.rpc('session.selectModel', { sessionId, provider: current.provider, model })
    return sessionId
  }

  test('a model that can see gets the picture with the message, and again when it asks', async () => {
    const session = await sessionWith('seer')
    const { attachmentId } = await upload(host, session, 'chart.png', picture)
    await upload(host, session, 'broken.png', picture.subarray(0, 40))
    const request = await host.turn(session, 'Look')
    expect(imagesIn(request)).toEqual([picture])
    expect(filesAfter(request, 'Look')[1].note).toContain('broken.png')
    await host.callTool(session, 'add_image_to_context', { attachment_id: attachmentId })
    expect(imagesIn(host.model.requests.at(-1))).toEqual([picture, picture])
  })

  test("a picture over the host's limits is shown smaller", async () => {
    const session = await sessionWith('seer')
    await upload(host, session, 'screen.png', makePng(4000, 100))
    const [shown] = imagesIn(await host.turn(session, 'Look'))
    expect([shown.readUInt32BE(16), shown.readUInt32BE(20)]).toEqual([2000, 50])
  })

  test('a model that cannot see is sent no picture, and asks one that can', async () => {
    const session = await sessionWith('deepseek-v4-flash')
    const args = { attachment_id: (await upload(host, session, 'chart.png', picture)).attachmentId }
    const request = await host.turn(session, 'Blind')
    expect([imagesIn(request), filesAfter(request, 'Blind')[0].note]).toEqual([
      [],
      expect.stringContaining('visual_assist'),
    ])
    expect(await host.callTool(session, 'add_image_to_context', args)).toMatch(/MODEL_CANNOT_SEE/)

    host.model.aside = (asked) => ({
      text: `${asked.model} saw ${imagesIn(asked).length}: ${textOf(asked.messages.at(-1))}`,
    })
    expect(await host.callTool(session, 'visual_assist', { ...args, question: 'Which hue?' })).toContain(
      'seer saw 1: Which hue?',
    )

    const words = await upload(host, session, 'words.png', 'only words')
    expect(await host.callTool(session, 'visual_assist', { attachment_id: words.attachmentId })).toMatch(/NOT_AN_IMAGE/)
    const body = JSON.stringify({ provider: 'nobody', model: 'nothing' })
    await ask(`${host.api}/attachments/settings`, { method: 'PUT', body })
    expect(await host.callTool(session, 'visual_assist', args)).toMatch(/VISION_FAILED: nobody\/nothing/)
  })
})
