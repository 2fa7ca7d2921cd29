/** One log line per step, so that a file can be followed from its first byte to the model. */

/** Logs one step of a file or a session. */
export type Trace = (subject: string | undefined, step: string) => void

/** Starts the clock that the steps are timed by. */
export function startTrace(): Trace {
  const started = performance.now()
  return (subject = '-', step) => {
    const elapsed = Math.round(performance.now() - started)
    console.error(`[sourcebook:attachments] ${new Date().toISOString()} +${elapsed}ms ${subject} ${step}`)
  }
}
