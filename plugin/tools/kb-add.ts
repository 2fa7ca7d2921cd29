/** `kb_add`: imports a file, a folder or an attachment. */
import * as z from 'zod'
import type { KbAddResult, KbFileReport, KbStatus } from '#native'
import { SourcebookError } from '../errors.ts'
import { importOrJob, type ImportJob } from '../host/knowledge-job.ts'
import { count, sourceBlock } from '../model-text.ts'
import { defineTool } from '../tool.ts'
import { pathArgument } from './kb-arguments.ts'

const STATUSES: KbStatus[] = ['added', 'updated', 'unchanged', 'removed', 'skipped', 'failed']
/** Up to this many files get a line each. */
const LISTED = 30
/** Of more, this many are named for each reason. */
const EXAMPLES = 5

/** "3 added, 1 skipped". */
export function importCounts(result: KbAddResult): string {
  const counts = STATUSES.filter((status) => result[status] > 0).map((status) => `${result[status]} ${status}`)
  return counts.join(', ') || 'no files found'
}

function fileLine({ path, status, chunks, reason, encoding, warnings = [] }: KbFileReport): string {
  const notes = [chunks > 0 && count(chunks, 'chunk'), encoding !== 'UTF-8' && encoding, reason, ...warnings]
  return `${status} ${path} (${notes.filter(Boolean).join('; ')})`
}

/** A line for each file, or for many, the files that need attention and the reasons for passing over the rest. */
export function importLines({ files }: KbAddResult, listed = LISTED): string[] {
  if (files.length <= listed) return files.map(fileLine)
  const troubled = files.filter(({ status, warnings }) => status === 'failed' || warnings)
  const passed = Map.groupBy(
    files.filter(({ status }) => status === 'skipped' || status === 'removed'),
    ({ status, reason }) => `${status} (${reason})`,
  )
  const more = (all: unknown[], shown: number): string[] =>
    all.length > shown ? [`and ${all.length - shown} more`] : []
  return [
    ...troubled.slice(0, listed).map(fileLine),
    ...more(troubled, listed),
    ...Array.from(passed, ([why, group]) => {
      const names = [...group.slice(0, EXAMPLES).map(({ path }) => path), ...more(group, EXAMPLES)]
      return `${group.length} ${why}: ${names.join(', ')}`
    }).slice(0, listed),
  ]
}

function render(value: KbAddResult | ImportJob): string {
  if ('jobId' in value) {
    const { jobId, done, total } = value
    return (
      `The import is large, and goes on as job ${jobId} (${done} of ${total} files so far). What is in can be ` +
      'searched already. You will be told when it ends; job_output shows its progress, and job_kill cancels it.'
    )
  }
  const lines = importLines(value)
  const head = `Knowledge base: ${importCounts(value)}.`
  return lines.length > 0 ? `${head}\n${sourceBlock({ kind: 'files' }, lines.join('\n'))}` : head
}

export const kbAdd = defineTool({
  name: 'kb_add',
  description:
    'Import a workspace file or folder (text, code, PDF, Office, EPUB), or an attachment, into the knowledge base. ' +
    'Passes over unchanged, git-ignored, binary and secret files.',
  schema: z.object({
    path: pathArgument.optional(),
    attachment_id: z.string().min(1).optional().describe('Instead of path'),
    recursive: z.boolean().default(true),
    encoding: z.string().max(40).optional().describe('Only if detection was wrong, e.g. gb18030'),
  }),
  concurrent: false,
  async run({ path, attachment_id: attachmentId, recursive, encoding }, context): Promise<KbAddResult | ImportJob> {
    if (path !== undefined && attachmentId === undefined) {
      return importOrJob({ path, recursive, encoding }, context, render)
    }
    if (path !== undefined || attachmentId === undefined) {
      throw new SourcebookError('INVALID_ARGS', 'give either path or attachment_id.')
    }
    context.book.require('attachments')
    return context.store.addAttachmentToKnowledge({ attachmentId, encoding }, context.call)
  },
  render,
})
