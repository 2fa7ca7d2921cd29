import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals'
import { describeInBrowser, launchBrowser, openPage } from '../support/browser.js'
import { CLIP_URL, HOSTILE_TITLE, startLibrary } from '../support/library.js'
import { until } from '../support/scratch.js'

const fence = (body) => `\`\`\`kbquery\n${body}\n\`\`\``

describeInBrowser('the search panel', () => {
  let host
  let browser
  let page

  beforeAll(async () => {
    browser = await launchBrowser()
    host = await startLibrary()
  })
  afterEach(async () => {
    const { errors } = page
    await page.close()
    expect(errors).toEqual([])
  })
  afterAll(() => Promise.all([browser?.close(), host?.dispose()]))

  const panel = () => page.locator('.sb-panel')
  const titles = () => panel().locator('.sb-card-title').allTextContents()
  const shows = (...wanted) =>
    until(`the cards ${wanted}`, async () => (await titles()).sort().join() === wanted.sort().join())

  async function answerWith(text, options) {
    page = await openPage(browser, host, options)
    await page.send('Show me the knowledge base.', [{ text }])
    await panel().first().waitFor()
  }

  test('stands where the fence was, lists recent items and totals, and is back after a reload', async () => {
    await answerWith(
      `Before.\n\n${fence('{"placeholder": "Ask about Kafka"}')}\n\nAfter.\n\n\`\`\`json\n{"q": 1}\n\`\`\``,
    )
    expect(JSON.stringify(host.model.requests.at(-1).messages[0])).toContain('kbquery')
    await panel().getByRole('button', { name: 'Documents 7' }).waitFor()
    await until('the newest first', async () => (await titles())[0] === 'Kafka consumer lag')

    await page.reload()
    await panel().getByPlaceholder('Ask about Kafka').waitFor()
    const top = async (locator) => (await locator.boundingBox()).y
    expect(await top(page.getByText('Before.'))).toBeLessThan(await top(panel()))
    expect(await top(panel())).toBeLessThan(await top(page.getByText('After.')))
    expect(await page.locator('.md-code-block:visible pre').allTextContents()).toEqual(['{"q": 1}'])
  })

  test('a malformed fence still gives a panel', async () => {
    await answerWith(['{"q": ', '', 'null', '{"q": 7, "placeholder": {}}', '红烧鱼'].map(fence).join('\n\n'))
    await until('five panels', async () => (await panel().count()) === 5)
    const typed = await panel()
      .getByRole('searchbox')
      .evaluateAll((inputs) => inputs.map(({ value }) => value))
    expect(typed).toEqual(['', '', '', '', '红烧鱼'])
  })

  test('searches for the given query, marks matches, filters by kind, and says when nothing is found', async () => {
    await answerWith(fence('{"q": "consumer"}'))
    await shows('Kafka consumers', 'Kafka consumer lag', 'Kafka rebalancing')
    expect(new Set((await panel().locator('mark').allTextContents()).map((word) => word.slice(0, 8)))).toEqual(
      new Set(['consumer']),
    )

    await panel().getByRole('button', { name: 'Web clips' }).click()
    await shows('Kafka rebalancing')
    expect(await panel().getByRole('link').getAttribute('href')).toBe(CLIP_URL)
    await panel().getByRole('searchbox').fill('qqqqqq')
    await panel().getByText('Nothing matches “qqqqqq”').waitFor()
  })

  test('does not search for what an input method is still composing', async () => {
    await answerWith(fence('{}'), { locale: 'zh', theme: 'dark' })
    const queries = []
    page.on('request', (request) => queries.push(...new URL(request.url()).searchParams.getAll('q')))
    await panel().getByRole('searchbox', { name: '搜索知识库' }).focus()
    const device = await page.context().newCDPSession(page)
    await device.send('Input.imeSetComposition', { text: 'paigu', selectionStart: 5, selectionEnd: 5 })
    await page.waitForTimeout(500)
    await device.send('Input.insertText', { text: '排骨' })
    await shows('红烧排骨')
    expect(queries).toEqual(['排骨'])
  })

  test('a card copies its citation, and opens the document at its passage from the keyboard', async () => {
    await answerWith(fence('{"q": "zebra"}'), { permissions: ['clipboard-read', 'clipboard-write'] })
    await shows('Kafka runbook')
    await panel().getByRole('button', { name: 'Copy citation' }).click()
    await panel().getByText('Copied').waitFor({ state: 'attached' })
    const citation = await page.evaluate(() => navigator.clipboard.readText())
    const [, start, end] = /^kafka\/runbook\.md:(\d+)-(\d+)$/.exec(citation)
    expect(await panel().locator('.sb-card-place').textContent()).toBe(`kafka/runbook.mdlines ${start}–${end}`)

    await panel().getByRole('searchbox').press('ArrowDown')
    await page.keyboard.press('Enter')
    const line = page.getByRole('dialog').locator('[aria-current]', { hasText: 'zebra' })
    expect(await line.getAttribute('data-line')).toBe('3001')
    const first = await page.getByRole('dialog').locator(`[data-line="${start}"]`).boundingBox()
    expect(first.y > 0 && first.y < 400).toBe(true)
    await page.keyboard.press('Escape')
    expect(await page.getByRole('dialog').count()).toBe(0)
  })

  test('HTML in a fence, a title or a text stays text', async () => {
    await answerWith(fence(JSON.stringify({ q: 'walrus', placeholder: '"><img src=x onerror="window.ran=1">' })))
    await shows(HOSTILE_TITLE)
    await panel().locator('.sb-card-title').click()
    await page.getByRole('dialog').getByText('<script>window.ran=1</script>').waitFor()
    expect(await page.locator(':is(.sb-panel, dialog) :is(img, script, iframe, b, a)').count()).toBe(0)
    expect(await page.evaluate(() => window.ran)).toBeUndefined()
  })

  test('a failed search says why, and can be tried again', async () => {
    const prepare = (page) => page.route(/api\/search/, (route) => route.abort(), { times: 1 })
    await answerWith(fence('{"q": "排骨"}'), { prepare })
    expect(await panel().getByRole('alert').textContent()).toContain('UNREACHABLE')
    await panel().getByRole('button', { name: 'Try again' }).click()
    await shows('红烧排骨')
  })
})
