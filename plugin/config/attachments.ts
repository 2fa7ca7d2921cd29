/** The `attachments` group of the configuration. */
import * as z from 'zod'
import type { AttachmentSettings } from '#native'

const KIB = 1024
const MIB = 1024 * KIB

/** The keys that the settings page can change too. What it saves wins. */
export const attachmentPreferences = z.object({
  provider: z.string().max(200).optional(),
  model: z.string().max(200).optional(),
  maxAgeDays: z.number().min(0).max(36_500).default(0),
  maxCacheBytes: z.int().min(0).default(0),
  gcIntervalHours: z.number().min(0).max(8760).default(24),
})

export const attachmentsConfig = attachmentPreferences.extend({
  enabled: z.boolean().default(true),
  maxFileBytes: z
    .int()
    .min(1)
    .default(50 * MIB),
  maxFilesPerBatch: z.int().min(1).default(20),
  maxBatchBytes: z
    .int()
    .min(1)
    .default(200 * MIB),
  readChunkBytes: z
    .int()
    .min(1)
    .default(43 * KIB),
  maxReadBytes: z
    .int()
    .min(1)
    .default(128 * KIB),
  readMirrorThreshold: z
    .int()
    .min(0)
    .default(50 * KIB),
})

/** What the engine needs of this group. */
export function attachmentSettings(config: z.output<typeof attachmentsConfig>): AttachmentSettings {
  return { ...config, preferences: attachmentPreferences.parse(config) }
}
