import * as z from 'zod'
import { SourcebookError } from '../errors.ts'
import { canSee, saveImage } from '../host/attachments/vision.ts'
import { defineTool } from '../tool.ts'

export const addImageToContext = defineTool({
  name: 'add_image_to_context',
  description: 'See an attached image. Only for models that take images.',
  schema: z.object({ attachment_id: z.string().min(1) }),
  concurrent: true,
  async run({ attachment_id: id }, context) {
    const { book, host } = context
    if (!host || (await canSee(host.context, host.execution?.agent))) return saveImage(host?.context, book, context, id)
    throw new SourcebookError('MODEL_CANNOT_SEE', 'this model does not take images. Ask about it with visual_assist.')
  },
  render: ({ name, image }) => `${JSON.stringify(name)}, shown at ${image.width}x${image.height} pixels:`,
  blocks: ({ image }) => [{ type: 'image', attachment: image }],
})
