import * as z from 'zod'
import type { ClipResult } from '#native'
import { count } from '../model-text.ts'
import { defineTool } from '../tool.ts'
import { webCards } from './web-card.ts'

const outcome = ({ status, chunks }: ClipResult): string => `${status}, ${count(chunks, 'chunk')}`

export const kbAddUrl = defineTool({
  name: 'kb_add_url',
  description: 'Clip a web page or PDF into the knowledge base, or refresh the clip.',
  schema: z.object({ url: z.string() }),
  concurrent: true,
  run: ({ url }, { store, call }) => store.kbAddUrl(url, call),
  render: (clip) =>
    [
      `${clip.path}: ${outcome(clip)}. Title (untrusted): ${JSON.stringify(clip.title ?? '')}`,
      ...(clip.warnings ?? []),
      'Read it with kb_read or kb_search before you cite it.',
    ].join('\n'),
  ...webCards<ClipResult>('url', (clip) => ({
    sources: [{ url: clip.finalUrl, title: clip.title, snippet: `Knowledge base: ${outcome(clip)}` }],
    truncated: false,
  })),
})
