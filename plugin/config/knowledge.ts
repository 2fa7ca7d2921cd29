/** The `knowledge` group of the configuration. */
import * as z from 'zod'
import type { KnowledgeSettings } from '#native'

export const knowledgeConfig = z.object({
  enabled: z.boolean().default(true),
  /** Characters. */
  chunkSize: z.int().min(100).max(4000).default(800),
  /** Characters. No more than half a chunk is used. */
  chunkOverlap: z.int().min(0).max(2000).default(120),
  maxFileBytes: z
    .int()
    .min(1)
    .max(2 ** 30)
    .default(100 * 2 ** 20),
  /** Whether searches and lists leave out the files of other workspaces. */
  workspaceOnly: z.boolean().default(false),
  /** Whether a running host keeps imported folders in step with the disk. */
  watch: z.boolean().default(true),
})

/** What the engine needs of this group. */
export function knowledgeSettings(config: z.output<typeof knowledgeConfig>): KnowledgeSettings {
  const { chunkSize, chunkOverlap, maxFileBytes, workspaceOnly } = config
  return { chunkSize, chunkOverlap: Math.min(chunkOverlap, chunkSize >> 1), maxFileBytes, workspaceOnly }
}
