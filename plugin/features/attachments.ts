/** Files of any type, attached to messages. */
import type { Feature } from '../feature.ts'
import { followMessages } from '../host/attachments/messages.ts'
import { scheduleUpkeep } from '../host/attachments/upkeep.ts'
import { watchModelRoutes } from '../host/probes.ts'
import { attachmentSettingRoutes } from '../http/attachment-settings.ts'
import { attachmentRoutes } from '../http/attachments.ts'
import { addImageToContext } from '../tools/add-image-to-context.ts'
import { listAttachments } from '../tools/list-attachments.ts'
import { placeAttachment } from '../tools/place-attachment.ts'
import { readAttachment } from '../tools/read-attachment.ts'
import { visualAssist } from '../tools/visual-assist.ts'

export const attachments: Feature = {
  part: 'attachments',
  tools: [readAttachment, listAttachments, placeAttachment, addImageToContext, visualAssist],
  prompt: 'Cite what you read in an attached file by its name: `report.pdf p.3`, `notes.txt:40-52`.',
  routes: [...attachmentRoutes, ...attachmentSettingRoutes],
  mount(host, book) {
    watchModelRoutes(host)
    followMessages(host, book)
    scheduleUpkeep(host, book)
  },
}
