/** Runs the programs that the scripts drive, the same way on every platform. */
import { execFileSync, type ExecFileSyncOptions } from 'node:child_process'
import { resolve } from 'node:path'

/** The checkout. */
export const ROOT = resolve(import.meta.dirname, '..')

/** Runs a program to its end in the checkout, showing its output, and throws if it fails. */
export function run(program: string, args: string[], options: ExecFileSyncOptions = {}): void {
  execFileSync(program, args, { cwd: ROOT, stdio: 'inherit', ...options })
}

/** Like `run`, but gives the program's standard output instead of showing it. */
export function output(program: string, args: string[], options: ExecFileSyncOptions = {}): string {
  const stdio: ExecFileSyncOptions['stdio'] = ['ignore', 'pipe', 'inherit']
  return execFileSync(program, args, { cwd: ROOT, stdio, maxBuffer: 1 << 28, ...options })
    .toString()
    .trim()
}
