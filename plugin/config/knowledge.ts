/** The `knowledge` group of the configuration. */
import * as z from 'zod'
import type { KnowledgeSettings } from '#native'

export const knowledgeConfig = z.object({
  enabled: z.boolean().default(true),
})

/** What the engine needs of this group. */
export function knowledgeSettings(config: z.output<typeof knowledgeConfig>): KnowledgeSettings {
  return config
}
