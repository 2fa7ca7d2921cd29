/** The `citations` group of the configuration. */
import * as z from 'zod'
import type { CitationSettings } from '#native'

export const citationsConfig = z.object({
  enabled: z.boolean().default(true),
})

/** What the engine needs of this group. */
export function citationSettings(config: z.output<typeof citationsConfig>): CitationSettings {
  return config
}
