/** `kb_remember`: records a problem and its solution. */
import * as z from 'zod'
import type { KbStatus } from '#native'
import { defineTool } from '../tool.ts'
import { listArgument } from './kb-arguments.ts'

const OUTCOMES: Partial<Record<KbStatus, string>> = {
  updated: 'Updated, and the earlier text is kept:',
  unchanged: 'Already recorded as',
}

const body = z.string().max(200_000).regex(/\S/, 'must not be empty')

export const kbRemember = defineTool({
  name: 'kb_remember',
  description: 'Record a solved problem for later sessions. An existing title updates it. Leave secrets out.',
  schema: z.object({
    title: z.string().trim().min(1).max(200),
    problem: body.describe('Symptoms, with the exact error'),
    solution: body,
    tags: listArgument(32, (text) => text.split(/[,，、]/)).optional(),
    source: z.string().max(2000).optional(),
  }),
  concurrent: false,
  run: (request, { store, call }) => store.kbRemember(request, call),
  render: ({ path, status }) => `${OUTCOMES[status] ?? 'Recorded as'} ${path}.`,
})
