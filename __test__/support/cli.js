// Runs the built command line.
import { execFile } from 'node:child_process'
import { join } from 'node:path'
import { cleanEnvironment, ROOT } from './scratch.js'

export const CLI = join(ROOT, 'lib/cli.js')

/** Runs `sourcebook` in a scratch workspace and resolves with `{ code, stdout, stderr }`, whatever the code. */
export function sourcebook({ home, workspace }, args, { env, input = '' } = {}) {
  const options = { cwd: workspace, env: { ...cleanEnvironment(), DSH_HOME: home, ...env }, maxBuffer: 1 << 28 }
  return new Promise((resolve) => {
    const child = execFile(process.execPath, [CLI, ...args], options, (error, stdout, stderr) =>
      resolve({ code: error ? error.code : 0, stdout, stderr }),
    )
    child.stdin.end(input)
  })
}
