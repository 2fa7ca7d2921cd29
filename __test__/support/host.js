// Runs the real, pinned DSH as a child process, with telemetry off and every upstream on loopback.
import { execFile, spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { realpathSync } from 'node:fs'
import { utimes } from 'node:fs/promises'
import { delimiter, dirname, join } from 'node:path'
import { promisify } from 'node:util'
import { startModel } from './model.js'
import { cleanEnvironment, makeScratch, ROOT, until, writeFiles } from './scratch.js'

const DSH = realpathSync(join(ROOT, 'dev-host/node_modules/@deepseek-ai/dsh/lib/bin.js'))

/**
 * A fresh home with `plugins` installed (by default, a link to the checkout), a scripted model, and no host running.
 * `config` is our row's configuration, `patch` holds more rows for the profile, and `files` fill the workspace.
 */
export async function installHost({
  files,
  config,
  patch = [],
  env,
  profile = 'web',
  plugins = [`link:${ROOT}`],
} = {}) {
  const scratch = makeScratch(files)
  const model = await startModel()
  const options = {
    cwd: scratch.workspace,
    env: {
      ...cleanEnvironment(),
      PATH: [dirname(process.execPath), join(ROOT, 'node_modules/.bin'), process.env.PATH].join(delimiter),
      DSH_HOME: scratch.home,
      DSH_AGENTS_HOME: join(scratch.home, 'agents'),
      DSH_TELEMETRY_DISABLED: '1',
      DEEPSEEK_API_KEY: 'test-key',
      DEEPSEEK_BASE_URL: model.url,
      DEEPSEEK_SEARCH_BASE_URL: `${model.url}/search`,
      ...env,
    },
  }
  let child
  let closed

  const host = {
    ...scratch,
    model,
    /** Everything that the running host has printed. */
    log: '',

    /** Runs a `dsh` command to its end. */
    dsh: (...args) =>
      promisify(execFile)(process.execPath, [DSH, ...args], options).catch((error) => {
        throw new Error(`dsh ${args.join(' ')} failed\n${error.stdout}${error.stderr}`)
      }),

    /** Replaces the profile's patch rows, which a running host applies at once. */
    patch(rows) {
      const path = `profiles/${profile}/cordis.patch.yml`
      writeFiles(scratch.home, { [path]: JSON.stringify(rows) })
      // The host's watcher can miss a change that comes right after its start, or after another.
      const touch = () => utimes(join(scratch.home, path), new Date(), new Date()).catch(() => {})
      if (child) for (const delay of [2000, 10_000]) setTimeout(touch, delay).unref()
    },

    /** Starts `dsh web`, and sets `url`, `api` and `pid`. */
    async start(...flags) {
      host.log = ''
      child = spawn(process.execPath, [DSH, 'web', '--no-open', '--port', '0', ...flags], options)
      closed = once(child, 'close')
      host.url = await new Promise((resolve, reject) => {
        for (const stream of [child.stdout, child.stderr]) {
          stream.on('data', (data) => {
            host.log += data
            const url = /dsh web: (http:\S+)\s/.exec(host.log)?.[1]
            if (url) resolve(url)
          })
        }
        closed.then(() => reject(new Error(`dsh web exited\n${host.log}`)), reject)
      })
      host.api = `${host.url}/plugins/dsh-sourcebook/api`
      host.pid = child.pid
    },

    async stop(signal = 'SIGTERM') {
      child?.kill(signal)
      await closed
    },

    async dispose() {
      await host.stop()
      model.close()
      scratch.remove()
    },

    async rpc(method, payload = {}) {
      const response = await fetch(`${host.url}/api/${method}`, {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body: JSON.stringify({ type: 'client-request', rpcId: randomUUID(), method, payload }),
      })
      const { result } = await response.json()
      if (!result.ok) throw new Error(`${method}: ${JSON.stringify(result.error)}`)
      return result.value
    },

    newSession: async (agentPreset) =>
      (await host.rpc('session.create', { cwd: scratch.workspace, agentPreset })).sessionId,

    /** A session's latest logged events. */
    events: async (sessionId, maxMessages = 200) =>
      (await host.rpc('session.history', { sessionId, maxMessages })).events.map(({ event }) => event),

    /** Sends a message, lets the model play `script`, and resolves with the model's last request of that turn. */
    async turn(sessionId, text, script = []) {
      const lastEnd = async () => (await host.events(sessionId, 1)).findLast(({ type }) => type === 'turn/end')
      const before = (await lastEnd())?.seq ?? -1
      model.script.push(...script)
      await host.rpc('session.prompt', { sessionId, mode: 'queue', content: [{ type: 'text', text }] })
      await until('the turn to end', async () => (await lastEnd())?.seq > before)
      const { reason } = (await lastEnd()).data
      if (reason.kind !== 'completed') throw new Error(`the turn failed: ${JSON.stringify(reason)}\n${host.log}`)
      return model.requests.at(-1)
    },

    /** Has the model call one tool, and resolves with the text that it is shown. */
    async callTool(sessionId, tool, args) {
      const id = `call_${randomUUID()}`
      const { messages } = await host.turn(sessionId, `Call ${tool}.`, [{ calls: [{ id, tool, args }] }])
      return messages.find((message) => message.tool_call_id === id).content
    },
  }

  try {
    for (const plugin of plugins) await host.dsh('plugin', '--profile', profile, 'add', plugin)
  } catch (error) {
    await host.dispose()
    throw error
  }
  writeFiles(scratch.home, { 'settings.yaml': 'ui-onboarding:\n  welcomeNoticeVersion: 2026-08-13.1\n' })
  if (config || patch.length > 0) host.patch([...(config ? [{ id: 'sourcebook', config }] : []), ...patch])
  return host
}

/** `installHost`, then `start` with `flags`. Call `dispose` when done. */
export async function startHost({ flags = [], ...options } = {}) {
  const host = await installHost(options)
  await host.start(...flags).catch(async (error) => {
    await host.dispose()
    throw error
  })
  return host
}
