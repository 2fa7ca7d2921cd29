import * as z from 'zod'
import type { AttachmentPage, AttachmentPassage } from '#native'
import { mayWrite } from '../host/probes.ts'
import { byteSize, count, MAX_TOOL_BYTES, sourceBlock } from '../model-text.ts'
import { camelCased } from '../schema.ts'
import { defineTool } from '../tool.ts'

/** What the banner and the labels of one result can take up, in bytes. */
const FRAME_BYTES = 3900
const MAX_WARNING_LENGTH = 200

type Piece = Pick<AttachmentPassage, 'text' | 'startLine' | 'endLine' | 'page'> & { sheet?: string }

/** A page of text, cut where each of the document's own pages starts, so that the model can cite them. */
function piecesOf({ text, startLine = 1, endLine = 1, pages }: AttachmentPage): Piece[] {
  if (!pages?.length) return [{ text, startLine, endLine }]
  const lines = text.split(/(?<=\n)/)
  return pages.map(({ page, name, startLine: pageStart }, index) => {
    const first = index === 0 ? startLine : pageStart
    const last = (pages[index + 1]?.startLine ?? endLine + 1) - 1
    const own = lines.slice(first - startLine, last - startLine + 1).join('')
    return { text: own, startLine: first, endLine: last, page, sheet: name?.slice(0, 31) }
  })
}

function banner(read: AttachmentPage): string {
  if (read.passages?.length === 0) return 'No passage matches. Try other words, or read without a query.'
  if (read.passages) {
    const caution = read.weak ? ' They match only a small part of the query.' : ''
    return `${count(read.passages.length, 'passage')}, best first. To read on from one, give its offset.${caution}`
  }
  const span = `bytes ${read.offset}-${read.offset + Buffer.byteLength(read.text)} of ${read.total}`
  return read.more ? `More follows: continue with offset=${read.nextOffset}. This is ${span}.` : `End of text: ${span}.`
}

function renderText(read: AttachmentPage): string {
  const unit = read.pageUnit ?? 'page'
  const extent = [...(read.totalPages ? [count(read.totalPages, unit)] : []), count(read.totalLines, 'line')]
  const blocks = (read.passages ?? piecesOf(read)).map((piece: Piece & { offset?: number }) => {
    const lines = `${piece.startLine}-${piece.endLine}`
    return sourceBlock({ [unit]: piece.page, name: piece.sheet, lines, offset: piece.offset }, piece.text)
  })
  return [
    banner(read),
    `${JSON.stringify(read.name)}: ${read.kind}, ${extent.join(', ')}.`,
    ...(read.mirrorPath ? [`The whole text is also in the workspace, at ${JSON.stringify(read.mirrorPath)}.`] : []),
    ...(read.warnings.length > 0
      ? [`Warning: ${read.warnings.join(' ').slice(0, MAX_WARNING_LENGTH).toWellFormed()}`]
      : []),
    ...blocks,
  ].join('\n')
}

function renderBinary({ name, kind, mediaType, size, image }: AttachmentPage): string {
  const advice = image
    ? 'Look at it with add_image_to_context, or with visual_assist if you cannot see images.'
    : 'Copy it into the workspace with place_attachment, and open it there with a program that reads this format.'
  return `${JSON.stringify(name)} (${kind}, ${mediaType}, ${byteSize(size)}) is binary and has no text to read. ${advice}`
}

export const readAttachment = defineTool({
  name: 'read_attachment',
  description:
    'Read an attached file as text (PDF, Office, HTML, any encoding), in pages. For a long file give `query` to get only the best passages.',
  schema: z.object({
    attachment_id: z.string().min(1),
    offset: z.int().min(0).optional().describe('UTF-8 bytes into the text'),
    limit: z.int().min(1).optional().describe('Most bytes'),
    query: z.string().max(2000).optional(),
    page: z.int().min(1).max(1e9).optional().describe('Only this page, slide or sheet'),
    encoding: z.string().min(1).max(40).optional().describe('If the text is garbled, e.g. gbk'),
  }),
  concurrent: true,
  run(args, { store, call, host }) {
    const room = host && MAX_TOOL_BYTES - FRAME_BYTES
    const mayMirror = mayWrite(host?.context, host?.execution?.agent)
    return store.readAttachment({ ...camelCased(args), room, mayMirror }, call)
  },
  render: (read) => (read.binary ? renderBinary(read) : renderText(read)),
})
