// The pinned host's own loader, without the rest of the host. Use it in a child process: see `node.js`.
import { realpathSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { upgradeSession } from './later-hosts.js'
import { ROOT } from './scratch.js'

const require = createRequire(realpathSync(join(ROOT, 'dev-host/node_modules/@deepseek-ai/dsh/package.json')))
const importFromHost = (name) => import(pathToFileURL(require.resolve(`@deepseek-ai/${name}`)).href)

async function loadSession(sessionsFolder, id) {
  const context = new (await importFromHost('cordis')).Context()
  const sessions = await context.plugin((await importFromHost('dsh-session')).default)
  const { default: persistence } = await importFromHost('dsh-session-persistence-jsonl')
  const fiber = await context.plugin(persistence, { root: sessionsFolder })
  try {
    return await context.get('sessionPersistence').inspect(id)
  } finally {
    await fiber.dispose()
    await sessions.dispose()
  }
}

/** For each sessions folder: why the pinned host refuses session `id`, and why a later host's upgrade does. */
export async function refusals(sessionsFolders, id) {
  const refusal = (work) => work.then(() => undefined, String)
  const all = []
  for (const folder of sessionsFolders) {
    all.push({ load: await refusal(loadSession(folder, id)), upgrade: await refusal(upgradeSession(folder, id)) })
  }
  return all
}
