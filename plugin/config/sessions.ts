/** The keys of the `knowledge` group that are about past sessions. */
import * as z from 'zod'
import type { SessionSettings } from '#native'

export const sessionsConfig = z.object({ enabled: z.boolean().default(true) })

/** What the engine needs of these keys. */
export function sessionSettings(_config: z.output<typeof sessionsConfig>): SessionSettings {
  return { enabled: true }
}
