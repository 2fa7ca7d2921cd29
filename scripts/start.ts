/** Opens the pinned `dsh web` on this checkout, with the plugin installed and the docs imported. */
import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { realpathSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { ROOT, run } from './run.ts'

const DSH = realpathSync(join(ROOT, 'dev-host/node_modules/@deepseek-ai/dsh/lib/bin.js'))
// Never the user's own DSH_HOME: this host is older than theirs may be.
const env = { ...process.env, DSH_HOME: join(ROOT, '.dsh-home'), DSH_TELEMETRY_DISABLED: '1' }

async function addWorkspace(url: string): Promise<void> {
  const response = await fetch(`${url}/api/workspace.create`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({
      type: 'client-request',
      rpcId: randomUUID(),
      method: 'workspace.create',
      payload: { path: ROOT },
    }),
  })
  const { result } = (await response.json()) as { result: { ok: boolean; error?: unknown } }
  if (!result.ok) throw new Error(JSON.stringify(result.error))
}

run(process.execPath, [DSH, 'plugin', '--profile', 'web', 'add', `link:${ROOT}`], { env })
for (const path of ['docs', 'README.md', 'README.zh.md']) run(process.execPath, ['lib/cli.js', 'add', path], { env })

const host = spawn(process.execPath, [DSH, 'web', ...process.argv.slice(2)], {
  cwd: ROOT,
  env,
  stdio: ['inherit', 'pipe', 'inherit'],
})
for (const signal of ['SIGINT', 'SIGTERM'] as const) process.on(signal, () => host.kill(signal))
host.on('exit', (code) => (process.exitCode = code ?? 0))

for await (const line of createInterface(host.stdout)) {
  const url = /^dsh web: (http:\S+)/.exec(line)?.[1]
  if (url)
    await addWorkspace(url).catch((error: unknown) =>
      console.error('Choose this folder as the workspace yourself:', error),
    )
  console.log(line)
}
