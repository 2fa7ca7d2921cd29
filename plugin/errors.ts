/** Errors with a stable code, as the addon throws them too. */

/** A failure that programs can branch on. Its message starts with its code. */
export class SourcebookError extends Error {
  readonly code: string

  /** `detail` names the cause and the next step. */
  constructor(code: string, detail: string, options?: ErrorOptions) {
    super(`${code}: ${detail}`, options)
    this.code = code
  }
}

/** The text of anything thrown. The addon's errors can come from another realm, so `instanceof` is no test. */
export function messageOf(error: unknown): string {
  return String((error as { message?: unknown } | undefined)?.message ?? error)
}

/** The code and message of anything thrown. What is not one of our errors counts as `INTERNAL`. */
export function describeError(error: unknown): { code: string; message: string } {
  const code = (error as { code?: unknown } | undefined)?.code
  const message = messageOf(error)
  if (typeof code === 'string' && message.startsWith(`${code}: `)) return { code, message }
  return { code: 'INTERNAL', message: `INTERNAL: ${message}` }
}
