/** The line under each answer. It is worked out from the receipts on every load, so the log holds nothing of it. */
import type { AnswerToCheck } from '#native'
import type { Area } from '../area.ts'
import type { SessionEvent } from '../host/page.tsx'
import { AnswerLine } from './answer-line.tsx'
import styles from './citations.css'

interface AssistantMessage {
  message?: { content?: { type?: string; text?: string }[] }
}

function readAnswer(event: SessionEvent & { time?: number; surfaceOp?: unknown }): AnswerToCheck | undefined {
  // A replacement repeats an earlier message.
  if (event.type !== 'assistant/message' || typeof event.surfaceOp === 'object') return undefined
  const blocks = (event.data as AssistantMessage).message?.content ?? []
  const text = blocks.flatMap((block) => (block.type === 'text' && block.text ? [block.text] : [])).join('\n')
  const isFinal = blocks.every(({ type }) => type !== 'tool-call')
  return text.trim() ? { text, time: Math.ceil(event.time ?? Number.MAX_SAFE_INTEGER), isFinal } : undefined
}

export const citations: Area = {
  part: 'citations',
  styles: [styles],
  mount: (page) => page.row({ kind: 'sourcebook-citations', read: readAnswer, offset: 0.02, View: AnswerLine }),
}
