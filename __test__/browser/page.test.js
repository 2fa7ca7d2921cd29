import { afterAll, beforeAll, expect, test } from '@jest/globals'
import { describeInBrowser, launchBrowser, openPage } from '../support/browser.js'
import { startHost } from '../support/host.js'

describeInBrowser('a part with a mistake in its configuration', () => {
  let host
  let browser
  beforeAll(async () => {
    browser = await launchBrowser()
    host = await startHost({ config: { knowledge: { chunkSzie: 500 } } })
  })
  afterAll(() => Promise.all([browser?.close(), host?.dispose()]))

  test('says why it is off, in the language of the host, and leaves the chat working', async () => {
    const page = await openPage(browser, host, { locale: 'zh' })
    const notice = page.locator('.sb-problems')
    expect(await notice.textContent()).toMatch(/已停用：知识库.*INVALID_CONFIG.*chunkSzie/)
    await notice.getByRole('button', { name: '关闭提示' }).click()
    expect(await notice.count()).toBe(0)
    expect(await page.getByRole('button', { name: '知识星系' }).count()).toBe(0)

    await page.send('你好', [{ text: 'Still here.' }])
    await page.getByText('Still here.').waitFor()
    expect(JSON.stringify(await host.events(await page.sessionId()))).toContain('Still here.')
    expect(page.errors).toEqual([])
  })
})
