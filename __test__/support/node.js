// Runs code in a plain Node process, for what must not see Jest's realm or its copy of the environment.
import { execFile } from 'node:child_process'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { promisify } from 'node:util'
import { cleanEnvironment, ROOT } from './scratch.js'

/** Calls export `name` of `file` (relative to `__test__/`) with JSON arguments, and resolves with its JSON result. */
export async function callInNode(file, name, args = [], env = {}) {
  const script = `const module = await import(process.argv[1])
    const value = await module[process.argv[2]](...JSON.parse(process.argv[3]))
    process.stdout.write('\\n' + JSON.stringify(value ?? null))`
  const url = pathToFileURL(join(ROOT, '__test__', file)).href
  const { stdout } = await promisify(execFile)(
    process.execPath,
    ['--input-type=module', '--eval', script, url, name, JSON.stringify(args)],
    { env: { ...cleanEnvironment(), ...env }, maxBuffer: 1 << 28 },
  )
  return JSON.parse(stdout.slice(stdout.lastIndexOf('\n')))
}
