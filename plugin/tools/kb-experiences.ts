/** `kb_experiences`: the recorded experiences, newest first. */
import * as z from 'zod'
import type { KbExperience } from '#native'
import { count, sourceBlock } from '../model-text.ts'
import { defineTool } from '../tool.ts'
import { offsetArgument } from './kb-arguments.ts'
import { localTime } from './kb-ingest-session.ts'

function block({ path, savedAt, earlier, text }: KbExperience): string {
  if (text === undefined) return `${path} is too long to list. Read it with kb_read.`
  const history = earlier.length > 0 ? `${count(earlier.length, 'version')}, in kb_read` : undefined
  return sourceBlock({ cite: `${path}:1-${text.split('\n').length}`, date: localTime(savedAt), earlier: history }, text)
}

export const kbExperiences = defineTool({
  name: 'kb_experiences',
  description: 'List recorded experiences, newest first.',
  schema: z.object({
    tag: z.string().max(200).optional(),
    limit: z.int().min(1).max(1000).default(20),
    offset: offsetArgument.default(0),
  }),
  concurrent: true,
  run: (request, { store, call }) => store.kbExperiences(request, call),
  render({ experiences, total, nextOffset }) {
    const next = nextOffset === undefined ? '' : `To continue, call again with offset ${nextOffset}. `
    return [`${next}${experiences.length} of ${count(total, 'experience')}.`, ...experiences.map(block)].join('\n')
  },
})
