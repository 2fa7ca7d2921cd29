import * as z from 'zod'
import { SourcebookError } from '../errors.ts'
import { mayWrite } from '../host/probes.ts'
import { byteSize } from '../model-text.ts'
import { camelCased } from '../schema.ts'
import { defineTool } from '../tool.ts'

export const placeAttachment = defineTool({
  name: 'place_attachment',
  description: "Copy an attached file's bytes into the workspace.",
  schema: z.object({
    attachment_id: z.string().min(1),
    target_path: z.string().min(1).describe('A file, or a folder ending in /'),
    overwrite: z.boolean().default(false),
  }),
  concurrent: false,
  async run(args, { store, call, host }) {
    if (!mayWrite(host?.context, host?.execution?.agent)) {
      throw new SourcebookError(
        'SANDBOX_DENIED',
        'this session is read-only, so nothing was written. Ask the user to allow workspace writes, or use read_attachment.',
      )
    }
    const placed = await store.placeAttachment(camelCased(args), call)
    const [name, path] = [placed.name, placed.targetPath].map((text) => JSON.stringify(text))
    const note = placed.unchanged
      ? `${path} already holds the same bytes as ${name}.`
      : `Copied ${name} (${byteSize(placed.size)}) to ${path}${placed.overwritten ? ', replacing another file' : ''}.`
    return { ...placed, note }
  },
  render: ({ note }) => note,
})
