import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals'
import { describeInBrowser, launchBrowser, openPage } from '../support/browser.js'
import { CLIP_URL, HOSTILE_TITLE, startLibrary } from '../support/library.js'
import { until } from '../support/scratch.js'

describeInBrowser('the galaxy', () => {
  let host
  let browser
  let page
  let graph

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

  const launcher = () => page.getByRole('button', { name: /^(Knowledge galaxy|知识星系)$/ })
  const dialog = () => page.getByRole('dialog')
  const button = (name) => dialog().getByRole('button', { name, exact: typeof name === 'string' })
  const detail = () => page.locator('.sb-detail')
  const totals = () => page.locator('.sb-totals').textContent()
  const view = () => page.locator('.sb-sky').evaluate(({ __zoom: { k, x, y } }) => ({ k, x, y }))

  async function openGalaxy(options) {
    page = await openPage(browser, host, { reducedMotion: 'reduce', ...options })
    const answer = page.waitForResponse(/api\/graph/)
    await launcher().click()
    graph = await (await answer).json()
    await page.waitForFunction(() => document.querySelector('.sb-sky canvas').style.transform)
  }

  /** Where a planet is on the screen. */
  async function spot(title) {
    const node = graph.nodes.find((one) => one.title === title)
    const { k, x, y } = await view()
    return [node.x * k + x, node.y * k + y]
  }

  /** The colour that the canvas has at a planet's centre. */
  async function colourOf(title) {
    const read = (canvas, [x, y]) => {
      const box = canvas.getBoundingClientRect()
      const density = canvas.width / box.width
      return [...canvas.getContext('2d').getImageData((x - box.x) * density, (y - box.y) * density, 1, 1).data]
    }
    const [red, green, blue, alpha] = await page.locator('.sb-sky canvas').evaluate(read, await spot(title))
    return { red, green, blue, lit: alpha === 255 }
  }

  const becomes = (title, lit) =>
    until(`${title} to be ${lit ? 'lit' : 'dim'}`, async () => (await colourOf(title)).lit === lit)

  test('its button is dragged, remembers its place, keeps off the controls, and costs no request', async () => {
    const requests = []
    page = await openPage(browser, host, {
      prepare: (page) => page.on('request', (request) => requests.push(request.url())),
    })
    async function drag(x, y) {
      await launcher().hover()
      await page.mouse.down()
      await page.mouse.move(x, y, { steps: 4 })
      await page.mouse.up()
      await page.mouse.move(5, 5)
    }
    const place = () => launcher().evaluate(({ offsetLeft, offsetTop }) => ({ x: offsetLeft, y: offsetTop }))
    expect(await launcher().textContent()).toBe('🌌')
    expect(await place()).toEqual({ x: 1220, y: 88 })

    await drag(900, 150)
    expect(await dialog().count()).toBe(0)
    await page.reload()
    expect(await place()).toEqual({ x: 880, y: 130 })

    const control = await page.getByRole('button', { name: 'Settings' }).boundingBox()
    await drag(control.x + control.width / 2, control.y + control.height / 2)
    expect((await place()).y + 40).toBeLessThanOrEqual(control.y)
    expect(requests.filter((url) => url.includes('api/graph'))).toEqual([])
  })

  test('planets have the colours of their kinds, the legend filters them, and Esc closes', async () => {
    await openGalaxy({ theme: 'dark' })
    const strongest = async (title) => {
      const colour = await colourOf(title)
      return ['red', 'green', 'blue'].reduce((a, b) => (colour[b] > colour[a] ? b : a))
    }
    expect(await Promise.all(['Kafka brokers', 'Kafka rebalancing', 'Kafka consumer lag'].map(strongest))).toEqual([
      'blue',
      'green',
      'red',
    ])
    expect(await totals()).toMatch(/^9 items · \d+ links · \d topics$/)

    await button(/^Documents/).click()
    await becomes('红烧肉', false)
    expect(await totals()).toMatch(/^2 items/)
    await page.mouse.click(...(await spot('红烧肉')))
    expect(await detail().count()).toBe(0)

    await page.keyboard.press('Escape')
    expect(await page.locator('.sb-galaxy, .sb-sky').count()).toBe(0)
    expect(await launcher().evaluate((element) => element === document.activeElement)).toBe(true)
  })

  test('hovering names a planet, and a click lights its kin and shows its text', async () => {
    await openGalaxy()
    await page.mouse.move(...(await spot('Kafka brokers')))
    expect(await page.getByRole('tooltip').textContent()).toMatch(/^DocumentKafka brokers.*replicas/)

    await page.mouse.click(...(await spot('Kafka brokers')))
    await detail().getByRole('cell', { name: 'clients & tools' }).waitFor()
    expect(await detail().locator('strong').textContent()).toBe('broker')
    await until(
      'a view of the kin',
      async () => (await colourOf('Kafka consumers')).lit && !(await colourOf('红烧肉')).lit,
    )

    await detail().getByRole('navigation', { name: 'Related' }).getByRole('button', { name: 'Kafka consumers' }).click()
    await detail().getByText('A consumer reads a partition').waitFor()
    await page.keyboard.press('Escape')
    expect([await detail().count(), await dialog().count()]).toEqual([0, 1])
    await button('Close').click()
    expect(await dialog().count()).toBe(0)
  })

  test('a drag pans, the wheel zooms about the cursor, and a double click or the button resets', async () => {
    await openGalaxy()
    const home = await view()
    await page.mouse.move(100, 700)
    await page.mouse.down()
    await page.mouse.move(160, 660, { steps: 3 })
    await page.mouse.up()
    expect(await view()).toEqual({ k: home.k, x: expect.closeTo(home.x + 60), y: expect.closeTo(home.y - 40) })
    await button('Reset view').click()
    await until('the first view', async () => (await view()).x === home.x)

    const cursor = (await spot('红烧肉')).map(Math.round)
    await page.mouse.move(...cursor)
    await page.mouse.wheel(0, -300)
    await until('the zoom', async () => (await view()).k > home.k * 1.4)
    expect(await spot('红烧肉')).toEqual(cursor.map((value) => expect.closeTo(value, -0.5)))
    await page.mouse.dblclick(30, 700)
    await until('the first view', async () => (await view()).k === home.k)
  })

  test('a finger pans, two pinch, and a tap opens a planet', async () => {
    await openGalaxy({ hasTouch: true })
    const device = await page.context().newCDPSession(page)
    async function swipe(...positions) {
      for (const [step, fingers] of [...positions, []].entries()) {
        const type = step === 0 ? 'touchStart' : fingers.length > 0 ? 'touchMove' : 'touchEnd'
        await device.send('Input.dispatchTouchEvent', {
          type,
          touchPoints: fingers.map((x, id) => ({ x, y: 700, id })),
        })
      }
    }
    const home = await view()
    await swipe([100], [130], [160])
    expect((await view()).x).toBeCloseTo(home.x + 60)
    await swipe([500, 700], [520, 680], [540, 660])
    expect((await view()).k).toBeCloseTo(home.k * 0.6)
    await page.touchscreen.tap(...(await spot('红烧鱼')))
    await detail().getByText('鱼煎过以后').waitFor()
  })

  test('the keyboard alone pans, zooms, and reaches an item through its topic, in Chinese', async () => {
    await openGalaxy({ locale: 'zh' })
    const home = await view()
    await page.keyboard.press('ArrowRight')
    expect((await view()).x).toBeCloseTo(home.x - 80)
    await page.keyboard.press('+')
    expect((await view()).k).toBeGreaterThan(home.k)

    for (const key of ['Tab', 'Tab', 'Tab', 'Tab']) await page.keyboard.press(key)
    const topic = graph.nodes.find(({ title }) => title === '红烧肉').cluster
    for (let step = 0; step < topic + 2; step++) await page.keyboard.press('ArrowDown')
    await page.keyboard.press('Enter')
    await dialog().getByRole('heading', { name: '3 条知识' }).waitFor()
    for (const key of ['ArrowDown', 'ArrowDown', 'Enter']) await page.keyboard.press(key)
    await page.getByRole('complementary', { name: '详情' }).getByText('小火红烧').last().waitFor()
  })

  test('a search lights what it finds in any text, and a clip links to its page', async () => {
    await openGalaxy()
    await dialog().getByRole('searchbox').fill('五花肉')
    await becomes('Kafka brokers', false)
    await becomes('红烧肉', true)

    await dialog().getByRole('searchbox').fill('leaves')
    await button('Kafka rebalancing').click()
    expect(await detail().getByRole('link').first().getAttribute('href')).toBe(CLIP_URL)
  })

  test('a long document is shown to its end', async () => {
    await openGalaxy()
    await page.mouse.click(...(await spot('Kafka runbook')))
    await until('the last line', async () => {
      await page.locator('.sb-detail-body').evaluate((body) => body.scrollTo(0, body.scrollHeight))
      return detail().getByText('The last line.').count()
    })
    expect(await detail().locator('.sb-markdown p').count()).toBe(3001)
  })

  test('HTML in a title or a text stays text, and loads nothing', async () => {
    await openGalaxy()
    const { title } = graph.nodes.find(({ path }) => path.endsWith('hostile.md'))
    await page.mouse.move(...(await spot(title)))
    expect(await page.getByRole('tooltip').textContent()).toContain(HOSTILE_TITLE)
    await page.mouse.click(...(await spot(title)))
    await detail().getByText('<script>window.ran=1</script>').waitFor()
    expect(await dialog().locator('img, script, iframe, b, a').count()).toBe(0)
    expect(await page.evaluate(() => window.ran)).toBeUndefined()
  })

  test('refresh shows a new item, which is removed only after confirmation', async () => {
    await openGalaxy()
    await host.call('kb_remember', { title: 'Tides', problem: 'The boat ran aground.', solution: 'Wait for the moon.' })
    await button('Refresh').click()
    await until('ten items', async () => (await totals()).startsWith('10 items'))
    await dialog().getByRole('searchbox').fill('Tides')
    await button('Tides').click()

    await button('Remove').click()
    await button('Cancel').click()
    expect(await host.call('kb_search', { query: 'aground' })).toContain('Tides')
    await button('Remove').click()
    await page.getByRole('alertdialog').getByRole('button', { name: 'Remove' }).click()
    await until('nine items', async () => (await totals()).startsWith('9 items'))
    expect(await host.call('kb_search', { query: 'aground' })).not.toContain('Tides')
  })

  test('it says when it is loading, has failed, is empty, or leaves items out', async () => {
    page = await openPage(browser, host)
    const real = await (await fetch(`${host.api}/graph`)).json()
    const routes = []
    await page.route(/api\/graph/, (route) => routes.push(route))
    const answer = async (reply) => (await until('a request', () => routes.shift())).fulfill(reply)

    await launcher().click()
    await dialog().getByText('Charting the galaxy…').waitFor()
    await answer({ status: 503, json: { error: { code: 'STORE_BUSY', message: 'STORE_BUSY: try again.' } } })
    expect(await dialog().getByRole('alert').textContent()).toContain('STORE_BUSY: try again.')
    await button('Try again').click()
    await answer({ json: { ...real, nodes: [], edges: [], clusters: [] } })
    await dialog().getByText('No planets yet').waitFor()
    await button('Refresh').click()
    await answer({ json: { ...real, omitted: 19_991 } })
    await dialog().getByText('Showing 9 of 20,000 items').waitFor()
  })
})
