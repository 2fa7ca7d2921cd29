// Scratch folders and open books.
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'

export const ROOT = join(dirname(fileURLToPath(import.meta.url)), '../..')

/** Writes `{ 'relative/path': text or bytes }` under `folder`. */
export function writeFiles(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true })
    writeFileSync(join(folder, path), content)
  }
}

/** A fresh DSH home beside a workspace that holds `files`. */
export function makeScratch(files = {}) {
  const root = realpathSync.native(mkdtempSync(join(tmpdir(), 'sourcebook-')))
  const workspace = join(root, 'workspace')
  mkdirSync(workspace)
  writeFiles(workspace, files)
  const remove = () => rmSync(root, { recursive: true, force: true, maxRetries: 3 })
  return { root, home: join(root, 'home'), workspace, remove }
}

/** An open book on a scratch home. `dispose` closes it and removes the folders. */
export async function openScratchBook({ files, ...options } = {}) {
  const { openSourcebook } = await import('../../lib/api.js')
  const scratch = makeScratch(files)
  const book = await openSourcebook({ home: scratch.home, workspace: scratch.workspace, ...options })
  return { ...scratch, book, dispose: () => book.close().then(scratch.remove) }
}

/** Polls until `probe` gives something truthy, and returns that. */
export async function until(what, probe, timeoutMs = 60_000) {
  for (const deadline = Date.now() + timeoutMs; Date.now() < deadline; await sleep(25)) {
    const value = await probe()
    if (value) return value
  }
  throw new Error(`timed out waiting for ${what}`)
}

/** The environment without the user's keys, DSH settings and proxies. */
export function cleanEnvironment() {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(DSH|DEEPSEEK)_|_proxy$/i.test(name)))
}
