/** Runs the programs that the scripts drive, the same way on every platform. */
import { spawnSync, type SpawnSyncOptions } from 'node:child_process'
import { resolve } from 'node:path'

/** The checkout. */
export const ROOT = resolve(import.meta.dirname, '..')

/** Runs a program to its end in the checkout, showing its output, and throws if it fails. */
export function run(program: string, args: string[], options: SpawnSyncOptions = {}): void {
  const { status, error } = spawnSync(program, args, { cwd: ROOT, stdio: 'inherit', ...options })
  if (error || status !== 0) throw new Error(`${program} ${args.join(' ')} failed`, { cause: error })
}
