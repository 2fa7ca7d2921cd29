import { readFileSync } from 'node:fs'
import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals'
import { filesAfter, imagesIn, makePng, MODELS_WITH_A_SEER, railOf, textOf } from '../support/attachments.js'
import { describeInBrowser, launchBrowser, openPage } from '../support/browser.js'
import { startHost } from '../support/host.js'
import { until } from '../support/scratch.js'

const UPLOADS = /\/attachments\?/

async function asOnAServer(page) {
  // The host's own page needs this function, which browsers offer only over HTTPS and on loopback.
  await page.addInitScript(() => (crypto.randomUUID ??= () => URL.createObjectURL(new Blob()).slice(-36)))
  // Away from loopback the host cannot remember that its welcome was seen. A real click would end a drag.
  await page.addLocatorHandler(page.getByRole('button', { name: 'Continue' }), (button) =>
    button.dispatchEvent('click'),
  )
}

describeInBrowser('attachments in the page, served under a name that is not loopback', () => {
  let host, browser, page

  beforeAll(async () => {
    host = await startHost({
      flags: ['--trusted-host', 'dsh.example'],
      config: { attachments: { maxFileBytes: 1024 * 1024, maxFilesPerBatch: 5 } },
      patch: [MODELS_WITH_A_SEER],
    })
    browser = await launchBrowser()
    page = await openPage(browser, host, { url: host.url.replace('127.0.0.1', 'dsh.example'), prepare: asOnAServer })
  })
  afterAll(() => Promise.all([browser?.close(), host?.dispose()]))

  // The host reuses a session that is still blank, so each test ends with a message.
  afterEach(async () => {
    const { currentTestName } = expect.getState()
    await page.unrouteAll()
    await page.send(currentTestName, [{ text: `End of: ${currentTestName}` }])
    await page.getByText(`End of: ${currentTestName}`).waitFor()
    await newSession()
    expect(page.errors.splice(0)).toEqual([])
  })

  const composer = () => page.locator('[data-composer-card] textarea')
  const chips = (status) => page.locator(status ? `.sb-chip[data-status=${status}]` : '.sb-chip')
  const chipNames = () => chips().locator('.sb-ellipsis').allTextContents()
  const settled = (locator, count) => until(`${count} of ${locator}`, async () => (await locator.count()) === count)
  const isTyping = () => page.evaluate(() => document.activeElement.tagName === 'TEXTAREA')
  const requestWith = (text) =>
    until(text, () => host.model.requests.find(({ messages }) => messages.some((one) => textOf(one) === text)))
  const namesSentWith = async (text) => filesAfter(await requestWith(text), text).map(({ name }) => name)

  async function newSession() {
    await page.getByRole('button', { name: 'New session', exact: true }).last().click()
    await page.getByText('Into the Unknown').waitFor()
  }

  async function pick(files) {
    const chooser = page.waitForEvent('filechooser')
    await page.getByRole('button', { name: 'Attach files' }).press('Enter')
    const entries = Object.entries(files).map(([name, content]) => ({
      name,
      mimeType: '',
      buffer: Buffer.from(content),
    }))
    await (await chooser).setFiles(entries)
  }

  /** A `DataTransfer` in the page, holding `{ name: bytes }` and `{ type: text }`. */
  const transferOf = (files, texts = {}) =>
    page.evaluateHandle(
      ([entries, strings]) => {
        const transfer = new DataTransfer()
        for (const [name, bytes] of entries) {
          transfer.items.add(
            new File([new Uint8Array(bytes)], name, { type: name.endsWith('.png') ? 'image/png' : '' }),
          )
        }
        for (const [type, text] of Object.entries(strings)) transfer.setData(type, text)
        return transfer
      },
      [Object.entries(files).map(([name, content]) => [name, [...Buffer.from(content)]]), texts],
    )

  const paste = async (files, texts) =>
    composer().evaluate(
      (box, clipboardData) =>
        box.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true })),
      await transferOf(files, texts),
    )

  /** Holds every upload back until the returned function is called. */
  async function holdUploads() {
    const { promise, resolve } = Promise.withResolvers()
    await page.route(UPLOADS, (route) => promise.then(() => route.continue()).catch(() => {}))
    return resolve
  }

  test('a dropped document and image are attached once each, and download again after a reload', async () => {
    const name = '第3季度 "终稿" 100%.xlsx'
    const dataTransfer = await transferOf({ [name]: 'quarterly bytes', 'b.png': makePng(300, 200) })
    await page.dispatchEvent('body', 'dragenter', { dataTransfer })
    await composer().dispatchEvent('dragenter', { dataTransfer })
    await page.dispatchEvent('body', 'dragleave', { dataTransfer })
    expect(await page.locator('.sb-drop').count()).toBe(1)
    await composer().dispatchEvent('drop', { dataTransfer })
    await settled(chips('done'), 2)
    expect([await page.locator('.sb-drop').count(), await page.getByRole('alert').count(), await isTyping()]).toEqual([
      0,
      0,
      true,
    ])

    await page.reload()
    await settled(chips('done'), 2)
    expect(await chipNames()).toEqual([name, 'b.png'])
    expect(
      await chips()
        .locator('img')
        .evaluate((image) => image.decode().then(() => image.naturalWidth)),
    ).toBe(72)

    await page.send('Two files')
    expect(await namesSentWith('Two files')).toEqual([name, 'b.png'])
    await settled(chips(), 0)
    await page.reload()
    const download = page.waitForEvent('download')
    await page.getByRole('link', { name }).click()
    // The browser itself replaces the quotation marks.
    expect((await download).suggestedFilename()).toMatch(/^第3季度 .终稿. 100%\.xlsx$/)
    expect(readFileSync(await (await download).path(), 'utf8')).toBe('quarterly bytes')
  })

  test('Esc cancels a drag', async () => {
    const dataTransfer = await transferOf({ 'a.txt': 'a' })
    await until('the overlay', async () => {
      await composer().dispatchEvent('dragenter', { dataTransfer })
      return page.locator('.sb-drop').count()
    })
    await page.keyboard.press('Escape')
    await settled(page.locator('.sb-drop'), 0)
    await composer().dispatchEvent('drop', { dataTransfer })
    expect(await chips().count()).toBe(0)
  })

  test('files go without text, by Enter or by button, and a removed one does not go', async () => {
    await pick({ 'keep.txt': 'keep', 'drop.txt': 'drop' })
    await settled(chips('done'), 2)
    await page.getByRole('button', { name: 'Remove drop.txt' }).press('Enter')
    await until('the withdrawal', async () => (await railOf(host, await page.sessionId())).length === 1)
    await page.keyboard.press('Enter')
    expect(await namesSentWith('See the attached file.')).toEqual(['keep.txt'])

    await settled(chips(), 0)
    await paste({ 'one.txt': '1', 'two.txt': '2' })
    await settled(chips('done'), 2)
    await page.getByRole('button', { name: 'Send files' }).click()
    expect(await namesSentWith('See the attached files.')).toEqual(['one.txt', 'two.txt'])
  })

  test('a message sent during an upload takes every file but the cancelled one', async () => {
    const release = await holdUploads()
    const announced = page.waitForResponse(/attachments\/batch/)
    await pick({ a: 'a', b: 'b', c: 'c', d: 'd', e: 'e' })
    await announced
    await page.send('Too early')
    await page.getByText('as soon as its files are uploaded').waitFor()
    const aborted = page.waitForEvent('requestfailed', (request) => request.url().endsWith('name=b'))
    await page.getByRole('button', { name: 'Cancel upload of b' }).click()
    await aborted
    release()
    expect(await namesSentWith('Too early')).toEqual(['a', 'c', 'd', 'e'])
    await settled(chips(), 0)
  })

  test('a failed upload is retried by a click', async () => {
    await page.route(UPLOADS, (route) => route.abort(), { times: 1 })
    await pick({ 'flaky.txt': 'flaky' })
    await chips('failed').click({ position: { x: 20, y: 20 } })
    await settled(chips('done'), 1)
    expect(await railOf(host, await page.sessionId())).toEqual(['flaky.txt'])
  })

  test('a batch over a limit is refused whole, and an empty file alone', async () => {
    const refused = async (files, words) => {
      await pick(files)
      await page.getByRole('alert').getByText(words).waitFor()
    }
    await refused({ 'small.txt': 's', 'big.bin': Buffer.alloc(1024 * 1024 + 1) }, 'big.bin is over the limit of 1 MB')
    await refused({ a: 'a', b: 'b', c: 'c', d: 'd', e: 'e', f: 'f' }, 'at most 5 files')
    await refused({ 'empty.txt': '', 'full.txt': 'full' }, 'Empty, so not attached: empty.txt')
    await settled(chips('done'), 1)
    expect([await chipNames(), await railOf(host, await page.sessionId())]).toEqual([['full.txt'], ['full.txt']])
  })

  test('a long paste becomes a file that can be undone, and a short one stays text', async () => {
    const log = Array.from({ length: 5000 }, (_, line) => `line ${line}`).join('\n')
    await paste({}, { 'text/plain': 'one\ntwo\nthree\n' })
    await until('the short paste', async () => (await composer().inputValue()) === 'one\ntwo\nthree\n')
    await composer().press('Control+End')
    await paste({}, { 'text/plain': log })
    await settled(chips('done'), 1)
    expect(await composer().inputValue()).toBe('one\ntwo\nthree\n')
    await page.getByRole('button', { name: 'Undo' }).click()
    expect(await composer().inputValue()).toBe(`one\ntwo\nthree\n${log}`)
    await until('the withdrawal', async () => (await railOf(host, await page.sessionId())).length === 0)
  })

  test('each session has its own rail', async () => {
    await page.send('First session')
    await page.getByText('Done.').waitFor()
    await pick({ 'first.txt': 'first' })
    await settled(chips('done'), 1)
    await newSession()
    await settled(chips(), 0)
    await page.send('Second session')
    expect(await namesSentWith('Second session')).toEqual([])
    await page.getByText('Done.').waitFor()
    await page
      .getByRole('treeitem', { name: /Scripted session/ })
      .nth(1)
      .click()
    await settled(chips('done'), 1)
  })

  test('the settings page tests a vision model, and a limit removes a sent file but not its name', async () => {
    await pick({ 'old.txt': 'soon gone' })
    await page.send('Old file')
    await page.getByRole('link', { name: 'old.txt' }).waitFor()
    await page.getByRole('button', { name: 'Settings' }).click()
    await page.getByRole('button', { name: 'Sourcebook', exact: true }).click()

    host.model.aside = (request) => ({
      text: imagesIn(request).length > 0 ? `Red, says ${request.model}` : 'Scripted session',
    })
    await page.getByLabel('Vision model').selectOption({ index: 1 })
    await page.getByText('Images are sent to').waitFor()
    await page.getByRole('button', { name: 'Test', exact: true }).click()
    expect(await page.getByText('it answered').innerText()).toContain('Red, says seer')

    await page.getByRole('button', { name: 'Clean up now' }).click()
    await page.getByText('Removed 0 files').waitFor()
    await page.getByLabel('Keep the total under').fill('0.000001')
    await page.getByRole('button', { name: 'Clean up now' }).click()
    await page.getByText(/Removed [1-9]/).waitFor()
    await page.reload()
    await page.locator('.sb-bubble:not([href])', { hasText: 'old.txtNo longer stored' }).waitFor()
  })
})
