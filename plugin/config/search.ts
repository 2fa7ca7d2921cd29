/** The `search` group of the configuration. */
import * as z from 'zod'
import type { WebSettings } from '#native'

export const searchConfig = z.object({
  enabled: z.boolean().default(true),
})

/** What the engine needs of this group. */
export function webSettings(config: z.output<typeof searchConfig>): WebSettings {
  return config
}
