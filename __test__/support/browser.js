// Drives the real host's page in Chrome, Chromium or Edge.
import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { chromium } from 'playwright-core'

const NAMES = [
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
  'chrome',
  'microsoft-edge',
  'msedge',
]

/** Where installers put a browser without adding it to PATH. */
const INSTALLED = [
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  '/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge',
  'C:/Program Files/Google/Chrome/Application/chrome.exe',
  'C:/Program Files (x86)/Microsoft/Edge/Application/msedge.exe',
]

const FLAGS = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--no-proxy-server',
  // `dsh.example` stands for a server's name. No other name resolves.
  '--host-resolver-rules=MAP dsh.example 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
]

export const INSTALL_HINT = 'no browser found: install Chrome, Chromium or Edge, or set SOURCEBOOK_BROWSER to its path'

function findBrowser() {
  const suffix = process.platform === 'win32' ? '.exe' : ''
  const folders = (process.env.PATH ?? '').split(delimiter)
  const onPath = NAMES.flatMap((name) => folders.map((folder) => join(folder, name + suffix)))
  return process.env.SOURCEBOOK_BROWSER || [...onPath, ...INSTALLED].find((path) => existsSync(path))
}

/** The browser's path, if this machine has one. */
export const BROWSER = findBrowser()

/** Jest's `describe`, for tests that need a browser. With none they are skipped, except under CI, where they fail. */
export function describeInBrowser(name, body) {
  if (BROWSER || process.env.CI) return globalThis.describe(name, body)
  process.stderr.write(`Skipping "${name}": ${INSTALL_HINT}\n`)
  return globalThis.describe.skip(`${name} (${INSTALL_HINT})`, body)
}

/** Starts a headless browser. Call `close` when done. */
export async function launchBrowser() {
  if (!BROWSER) throw new Error(INSTALL_HINT)
  return chromium.launch({ executablePath: BROWSER, args: FLAGS })
}

/**
 * Opens the page of a running `host` on its workspace, with fresh storage, and resolves with Playwright's page.
 * `theme` is `light` or `dark`, `locale` is `en` or `zh`, `prepare(page)` runs before the page loads, and the other
 * options go to Playwright's `newPage`. The page also has:
 * - `errors`: uncaught errors, faults that the client reported, and requests to other origins
 * - `send(text, script)`: sends a message from the composer, and lets the model play `script`
 * - `sessionId()`: the id of the session that was last written to
 */
export async function openPage(
  browser,
  host,
  { theme = 'light', locale = 'en', url = host.url, prepare, ...options } = {},
) {
  await host.rpc('workspace.create', { path: host.workspace })
  const page = await browser.newPage({
    viewport: { width: 1280, height: 800 },
    colorScheme: theme,
    locale: locale === 'zh' ? 'zh-CN' : 'en-US',
    ...options,
  })
  page.setDefaultTimeout(60_000)
  page.errors = []
  page.on('pageerror', (error) => page.errors.push(String(error)))
  page.on('console', (message) => message.text().startsWith('[sourcebook]') && page.errors.push(message.text()))
  page.on('request', (request) => {
    const target = request.url()
    if (/^https?:/.test(target) && new URL(target).origin !== new URL(url).origin)
      page.errors.push(`asked for ${target}`)
  })

  const composer = page.locator('textarea:enabled:not([readonly])').first()
  page.send = async (text, script = []) => {
    host.model.script.push(...script)
    await composer.fill(text)
    await composer.press('Enter')
  }
  page.sessionId = async () => {
    const { items } = await host.rpc('session.list')
    return items.toSorted((a, b) => b.updatedAt - a.updatedAt)[0].sessionId
  }

  await prepare?.(page)
  await page.goto(url)
  await composer.waitFor()
  return page
}
