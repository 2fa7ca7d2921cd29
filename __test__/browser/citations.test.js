// The line under an answer, and the audit of the same session.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { afterAll, beforeAll, expect, test } from '@jest/globals'
import { describeInBrowser, launchBrowser, openPage } from '../support/browser.js'
import { sourcebook } from '../support/cli.js'
import { startHost } from '../support/host.js'

const RULE = 'Deploys are frozen on Fridays after 15:00'
const HOSTILE = '<img src=x onerror="window.ran=1">'
const FILES = { 'deploy.md': `# Deploy\n\n${HOSTILE} ${RULE}.\n`, 'app.yaml': 'port: 8443\n' }
const ANSWER = [
  `The notes say "${RULE}" (deploy.md:3).`,
  'They add "Deploys are frozen on Mondays after 15:00" (deploy.md:3).',
  'The port is 8443 (app.yaml:1).',
  'It was always so (history.md:9).',
].join('\n\n')
const LINE = '3 sources · 1 quote matches · 1 not found · 1 not read · 1 claim unresolved'

const calls = (tool, args) => ({ calls: [{ id: `call_${tool}`, tool, args }] })

describeInBrowser('the check of an answer', () => {
  let [browser, host, page, session] = []
  const line = () => page.getByRole('button', { name: LINE })

  beforeAll(async () => {
    ;[browser, host] = await Promise.all([launchBrowser(), startHost({ files: FILES })])
    page = await openPage(browser, host)
    await page.send('When can I deploy?', [
      calls('kb_add', { path: 'deploy.md' }),
      calls('kb_search', { query: 'frozen' }),
      calls('read', { file_path: 'app.yaml' }),
      calls('verified_research', { query: 'holidays', claims: ['Acme closes in August'] }),
      { text: ANSWER },
    ])
    await line().waitFor()
    session = await page.sessionId()
  })
  afterAll(() => Promise.all([browser?.close(), host?.dispose()]))

  test('opens to the stored passage, with the quotation marked, its origin and its hash', async () => {
    await line().click()
    const items = page.locator('.sb-cite-item')
    const statuses = await items.evaluateAll((all) => all.map((item) => item.dataset.status))
    expect(statuses).toEqual(['quoted', 'mismatch', 'retrieved', 'unretrieved'])
    expect(await items.nth(2).innerText()).toContain('not compared')
    expect(await page.locator('.sb-cite-claims').innerText()).toContain('Acme closes in August')
    await items.first().getByRole('button').press('Enter')
    expect(await items.first().locator('mark').innerText()).toBe(RULE)
    expect(await items.first().innerText()).toMatch(/onerror[^]*Knowledge base · .* · SHA-256 [\da-f]{12}/)
    expect([await page.evaluate('window.ran'), page.errors]).toEqual([undefined, []])
  })

  test('survives a reload, and is not in the log', async () => {
    await page.reload()
    await line().waitFor()
    expect(JSON.stringify(await host.events(session))).not.toMatch(/quote matches|sourcebook-citations/)
  })

  test('a fork has the receipts of its parent, and another session has not', async () => {
    const { sessionId: fork } = await host.rpc('session.fork', { sessionId: session })
    const check = (id) => host.callTool(id, 'check_citations', { answer: `"${RULE}" (deploy.md:3)` })
    expect(await check(fork)).toMatch(/^quoted/m)
    expect(await check(await host.newSession())).toMatch(/^unretrieved/m)
  })

  test('the audit gives the same verdicts as text, JSON and a page that needs nothing else', async () => {
    expect(await sourcebook(host, ['audit', session])).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/mismatch +deploy\.md:3[^]*not that it is true/),
    })
    const { tally } = JSON.parse((await sourcebook(host, ['audit', session, '--json'])).stdout)
    expect(tally).toEqual({ sources: 3, quoted: 1, retrieved: 1, mismatch: 1, unretrieved: 1 })

    const file = join(host.root, 'audit.html')
    await sourcebook(host, ['audit', session, '-o', file])
    expect(readFileSync(file, 'utf8')).not.toMatch(/<(script|link|img)\b/)
    const report = await browser.newPage()
    await report.goto(pathToFileURL(file).href)
    expect(await report.locator('mark').first().textContent()).toBe(RULE)
  })

  test('once the receipts are deleted, what was read is no longer compared, and is not flagged', async () => {
    expect((await sourcebook(host, ['receipts', 'delete', session])).code).toBe(0)
    const { code, stdout } = await sourcebook(host, ['audit', session, '--json'])
    expect([code, JSON.parse(stdout).answers[0].citations[0].finding]).toEqual([0, 'receipts_gone'])
  })
})
