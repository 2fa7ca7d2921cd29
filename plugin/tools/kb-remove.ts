/** `kb_remove`: takes a document or a folder out of the knowledge base, or puts it back. */
import * as z from 'zod'
import { count } from '../model-text.ts'
import { defineTool } from '../tool.ts'
import { pathArgument } from './kb-arguments.ts'

export const kbRemove = defineTool({
  name: 'kb_remove',
  description: 'Remove a document or folder from the knowledge base. Files on disk are untouched.',
  schema: z.object({ path: pathArgument, restore: z.boolean().optional().describe('Undo a removal') }),
  concurrent: false,
  run: (request, { store, call }) => store.kbRemove(request, call),
  render: ({ path, removed, restored }) =>
    restored > 0
      ? `Restored ${JSON.stringify(path)} (${count(restored, 'document')}).`
      : `Removed ${JSON.stringify(path)} (${count(removed, 'document')}). To undo it, call again with restore true.`,
})
