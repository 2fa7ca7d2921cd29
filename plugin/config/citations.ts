/** The `citations` group of the configuration. */
import * as z from 'zod'
import type { CitationSettings } from '#native'

export const citationsConfig = z.object({
  enabled: z.boolean().default(true),
  /** Days after its last use for which a session's receipts are kept. */
  retentionDays: z.int().min(1).max(36_500).default(180),
  /** The size of all receipts and kept pages above which the oldest go. */
  maxStoreBytes: z
    .int()
    .min(1024 * 1024)
    .default(256 * 1024 * 1024),
})

/** What the engine needs of this group. */
export function citationSettings(config: z.output<typeof citationsConfig>): CitationSettings {
  return { enabled: config.enabled, retentionDays: config.retentionDays, maxBytes: config.maxStoreBytes }
}
