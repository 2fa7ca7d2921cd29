import * as z from 'zod'
import { count } from '../model-text.ts'
import { defineTool } from '../tool.ts'

/** Few enough that the longest names still fit in one result. */
const PAGE_FILES = 60

export const listAttachments = defineTool({
  name: 'list_attachments',
  description: 'List the files attached in this session, oldest first, with their ids.',
  schema: z.object({ offset: z.int().min(0).default(0) }),
  concurrent: true,
  async run({ offset }, { store, call }) {
    const all = await store.sentAttachments(call)
    const more = offset + PAGE_FILES < all.length
    const files = all.slice(offset, offset + PAGE_FILES)
    return { total: all.length, more, ...(more && { nextOffset: offset + PAGE_FILES }), files }
  },
  render({ total, nextOffset, files }) {
    if (total === 0) return 'No file has been attached in this session.'
    const lines = files.map(({ attachmentId, name, mediaType, size, available }) =>
      JSON.stringify({
        attachment_id: attachmentId,
        name,
        type: mediaType,
        size,
        note: available ? undefined : 'no longer stored',
      }),
    )
    const onward = nextOffset ? `More follow: continue with offset=${nextOffset}. ` : ''
    return [`${onward}${count(total, 'file')} in all.`, ...lines].join('\n')
  },
})
