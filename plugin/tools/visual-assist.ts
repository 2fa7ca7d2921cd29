import * as z from 'zod'
import { askAbout, chooseVisionModel, saveImage } from '../host/attachments/vision.ts'
import { sourceBlock } from '../model-text.ts'
import { defineTool } from '../tool.ts'

const DESCRIBE = 'Describe this image in detail, and write out any text in it exactly, in its own language.'

export const visualAssist = defineTool({
  name: 'visual_assist',
  description: 'Ask a vision model about an attached image, if you cannot see images. By default it describes it.',
  schema: z.object({ attachment_id: z.string().min(1), question: z.string().max(20_000).optional() }),
  concurrent: true,
  timeoutMs: () => 180_000,
  async run({ attachment_id: id, question }, context) {
    const { name, image } = await saveImage(context.host?.context, context.book, context, id)
    const route = await chooseVisionModel(context.book, context)
    return { name, model: route.model, text: await askAbout(context, route, image, question?.trim() || DESCRIBE) }
  },
  render: ({ name, model, text }) => sourceBlock({ image: name, described_by: model }, text),
})
