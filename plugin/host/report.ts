/** Tells the user about a fault of ours. */
import { messageOf } from '../errors.ts'

/** Writes to standard error, because the host's logger does not reach the terminal. */
export function report(what: string, error: unknown): void {
  console.error(`[sourcebook] ${what}: ${messageOf(error)}`)
}

/** Runs set-up code whose failure must not stop the host, or one of its agents. */
export function guarded(what: string, work: () => void): void {
  try {
    work()
  } catch (error) {
    report(what, error)
  }
}
