/** `kb_stats`: the knowledge base's totals. */
import * as z from 'zod'
import { byteSize, count } from '../model-text.ts'
import { defineTool } from '../tool.ts'

export const kbStats = defineTool({
  name: 'kb_stats',
  description: "The knowledge base's totals and size.",
  schema: z.object({}),
  concurrent: true,
  run: (_args, { store, call }) => store.kbStats(call),
  render({ documents, experiences, chunks, kinds, textBytes, storePath, storeBytes }) {
    const byKind = Object.entries(kinds).map(([kind, number]) => `${kind} ${number}`)
    return [
      `${count(documents, 'document')} and ${count(experiences, 'experience')}, in ${count(chunks, 'chunk')}.`,
      `Kinds: ${byKind.join(', ')}.`,
      `Store: ${storePath} (${byteSize(storeBytes)}, for ${byteSize(textBytes)} of text).`,
    ].join('\n')
  },
})
