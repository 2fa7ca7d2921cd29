/** The `attachments` group of the configuration. */
import * as z from 'zod'
import type { AttachmentSettings } from '#native'

export const attachmentsConfig = z.object({
  enabled: z.boolean().default(true),
})

/** What the engine needs of this group. */
export function attachmentSettings(config: z.output<typeof attachmentsConfig>): AttachmentSettings {
  return config
}
