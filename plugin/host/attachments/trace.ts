/** One log line per step, so that a file can be followed from its first byte to the model. */

/** Starts a clock, and gives the function that logs each step of `subject` with the time since. */
export function startTrace(): (subject: string | undefined, step: string) => void {
  const started = performance.now()
  return (subject = '-', step) => {
    const elapsed = Math.round(performance.now() - started)
    console.error(`[sourcebook:attachments] ${new Date().toISOString()} +${elapsed}ms ${subject} ${step}`)
  }
}
