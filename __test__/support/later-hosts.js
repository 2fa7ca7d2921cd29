// Packages of hosts later than the pinned one, from `dev-host/later/`. Use them in a child process: see `node.js`.
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { ROOT } from './scratch.js'

export const LATER_HOSTS = ['0.1.5', '0.2.0']

/** Imports `@deepseek-ai/<name>` as that host version has it. */
export function importFromHost(version, name) {
  const require = createRequire(join(ROOT, 'dev-host/later', version, 'package.json'))
  return import(pathToFileURL(require.resolve(`@deepseek-ai/${name}`)).href)
}

/** Opens a stored session for writing with 0.1.5's persistence, which upgrades its log, and gives its events. */
export async function upgradeSession(sessionsFolder, id) {
  const { Context } = await importFromHost('0.1.5', 'cordis')
  const context = new Context()
  const sessions = await context.plugin((await importFromHost('0.1.5', 'dsh-session')).default)
  const { default: persistence } = await importFromHost('0.1.5', 'dsh-session-persistence-jsonl')
  const fiber = await context.plugin(persistence, { root: sessionsFolder })
  try {
    const handle = await context.get('sessionPersistence').open(id, 'write')
    const { events } = await handle.read()
    await handle.close()
    return { version: handle.header.version, events }
  } finally {
    await fiber.dispose()
    await sessions.dispose()
  }
}
