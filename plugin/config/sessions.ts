/** The keys of the `knowledge` group that are about past sessions. */
import { homedir } from 'node:os'
import * as z from 'zod'
import type { SessionSettings } from '#native'

export const sessionsConfig = z.object({
  /** Where the host keeps its logs: absolute, or relative to `DSH_HOME`. */
  sessionsFolder: z.string().min(1).default('sessions'),
  /** Whose past sessions the model may read. */
  sessionsScope: z.enum(['workspace', 'all']).default('workspace'),
})

/** What the engine needs of these keys. */
export function sessionSettings(config: z.output<typeof sessionsConfig>): SessionSettings {
  return {
    folder: config.sessionsFolder.replace(/^~(?=$|[\\/])/, homedir),
    allWorkspaces: config.sessionsScope === 'all',
  }
}
