/** Ties a session's files to the message that is sent, and tells the model when that message enters a step. */
import { Readable } from 'node:stream'
import type { Call, Store, StoredAttachment } from '#native'
import type { Book } from '../../book.ts'
import { messageOf } from '../../errors.ts'
import type { CallOptions } from '../../tool.ts'
import { type HostFile, openHostFile, probe, waitingMessages } from '../probes.ts'
import { guarded, report } from '../report.ts'
import { type Agent, callerOf, type ContentBlock, type HostContext, type UserMessage } from '../types.ts'
import { traceAncestry } from './ancestry.ts'
import { buildNotice, type NoticedFile } from './notice.ts'
import { changeRail, railSettled } from './order.ts'
import { receive } from './receive.ts'
import { startTrace } from './trace.ts'
import { canSee, saveImage } from './vision.ts'

/** How long a message waits for its files' page and line counts. Extraction goes on without it. */
const OUTLINE_TIMEOUT_MS = 10_000

type Decision = { kind: 'reject' } | { kind: 'enter'; messages: UserMessage[] }
type InboxEvent = { agent: Agent; message: UserMessage }

/** One step of one agent. */
interface Step extends CallOptions {
  book: Book
  context: HostContext
  agent: Agent
  signal: AbortSignal
}

const isHuman = (message: UserMessage): boolean => message.source.kind === 'user'

/** What the file holds, in as many words as the model needs to choose a tool. */
async function describeContent(step: Step, id: string): Promise<Partial<NoticedFile>> {
  const timeout = AbortSignal.timeout(OUTLINE_TIMEOUT_MS)
  const options = { caller: step.caller, signal: AbortSignal.any([step.signal, timeout]) }
  try {
    const outline = await step.book.withCall(options, (store, call) => store.outlineAttachment(id, call))
    if (outline.binary) return { note: `${outline.kind}: it has no text` }
    return { ...(outline.pageUnit && { [`${outline.pageUnit}s`]: outline.totalPages }), lines: outline.totalLines }
  } catch (error) {
    return timeout.aborted ? {} : { note: messageOf(error) }
  }
}

/** Gives a model that can see the picture itself, and another the way to ask about it. */
async function describeImage(
  step: Step,
  file: StoredAttachment,
  images: ContentBlock[],
  hasTools: boolean,
): Promise<string> {
  if (!(await canSee(step.context, step.agent))) {
    return `an image, which this model cannot see${hasTools ? ': ask about it with visual_assist' : ''}`
  }
  if (images.length >= (probe(step.context, 'attachments')?.imageLimits?.maxImagesPerMessage ?? Infinity)) {
    return `an image, one too many for this message${hasTools ? ': see it with add_image_to_context' : ''}`
  }
  try {
    const { image } = await saveImage(step.context, step.book, step, file.attachmentId)
    return `image ${images.push({ type: 'image', attachment: image })} below`
  } catch (error) {
    return messageOf(error)
  }
}

/** Copies the files that the host received itself, so that they can be read and searched like ours. */
async function adoptHostFiles(step: Step, message: UserMessage): Promise<string[]> {
  const adopted: string[] = []
  for (const block of message.content.filter(({ type }) => type === 'file')) {
    const file = block.attachment as HostFile
    try {
      const body = Readable.from(await openHostFile(step.context, file), { signal: step.signal })
      const request = { name: file.name, size: file.bytes, message: message.id, adopted: true }
      const { attachmentId } = await receive(step.book, step.caller, request, body).finally(() => body.destroy())
      adopted.push(attachmentId)
    } catch (error) {
      report(`cannot pick up ${JSON.stringify(file.name)}`, error)
    }
  }
  return adopted
}

async function noticeFor(step: Step, message: UserMessage): Promise<UserMessage | undefined> {
  const { book, agent } = step
  const trace = startTrace()
  await railSettled(agent.id)
  const adopted = await adoptHostFiles(step, message)
  const delivery = await book.withCall(step, (store, call) => store.collectAttachments(message.id, call))
  if (delivery.files.length + delivery.lost.length === 0) return undefined

  const hasTools = agent.ctx.tools.get('read_attachment', agent) !== undefined
  const images: ContentBlock[] = []
  const contents = delivery.files.map(({ attachmentId }) => describeContent(step, attachmentId))
  const files: NoticedFile[] = []
  for (const [index, file] of delivery.files.entries()) {
    const isImage = /^image\/(png|jpeg|gif|webp)$/.test(file.mediaType)
    files.push({
      attachment_id: file.attachmentId,
      name: file.name,
      type: file.mediaType,
      size: file.size,
      ...(isImage ? { note: await describeImage(step, file, images, hasTools) } : await contents[index]),
      path: hasTools ? undefined : file.path,
      via: adopted.includes(file.attachmentId) ? 'host' : undefined,
    })
  }
  step.signal.throwIfAborted()
  // The model is told even if this fails: its message has the files either way.
  await book
    .withCall(step, (store, call) => store.markAttachmentsSent(message.id, call))
    .catch((error: unknown) => report('cannot record that files were sent', error))
  for (const file of files) trace(file.attachment_id, `delivered with message ${message.id}`)
  return buildNotice({ files, lost: delivery.lost, images, hasTools }, agent.session.header.version)
}

/** The same messages, with a notice after each that has files. A fault of ours leaves them as they are. */
async function withNotices(step: Step, messages: UserMessage[]): Promise<UserMessage[]> {
  const result: UserMessage[] = []
  for (const message of messages) {
    result.push(message)
    try {
      const notice = isHuman(message) && (await noticeFor(step, message))
      if (notice) result.push(notice)
    } catch (error) {
      if (!step.signal.aborted) report("cannot hand over a message's files", error)
    }
  }
  return result
}

/** Follows every agent's inbox and steps. */
export function followMessages(context: HostContext, book: Book): void {
  /** Editing a queued message, or turning it into steering, discards it and at once inserts it again. */
  const leaving = new Set<string>()

  function move(agent: Agent, outcome: string, change: (store: Store, call: Call) => Promise<number>): void {
    const trace = startTrace()
    changeRail(book, { caller: callerOf(agent.session.header) }, change).then(
      (moved) => moved > 0 && trace(agent.id, `${moved} file(s) ${outcome}`),
      (error: unknown) => report(`files could not be ${outcome}`, error),
    )
  }

  /** A message can also vanish unannounced: its step is refused, its turn is cancelled, or the host is killed. */
  function recover(agent: Agent): void {
    const waiting = waitingMessages(agent)
    if (waiting) move(agent, 'returned to the rail', (store, call) => store.untieAttachmentsExcept(waiting, call))
  }

  function on<Payload>(event: string, listener: (payload: Payload) => void): void {
    context.on(event, (payload: Payload) => guarded(`cannot follow ${event}`, () => listener(payload)))
  }

  on('agent/inbox/inserted', ({ agent, message }: InboxEvent) => {
    if (!isHuman(message) || leaving.delete(message.id)) return
    move(agent, `tied to message ${message.id}`, (store, call) => store.tieAttachments(message.id, call))
  })
  on('agent/inbox/discarded', ({ agent, message }: InboxEvent) => {
    if (!isHuman(message)) return
    leaving.add(message.id)
    queueMicrotask(() => {
      if (!leaving.delete(message.id)) return
      move(agent, 'returned to the rail', (store, call) => store.untieAttachments(message.id, call))
    })
  })
  on('agent/created', ({ agent }: { agent: Agent }) => {
    recover(agent)
    traceAncestry(context, book, callerOf(agent.session.header)).catch((error) => report('cannot trace a fork', error))
  })
  on('agent/status', ({ agent, status }: { agent: Agent; status: string }) => status === 'idle' && recover(agent))

  async function beforeStep({ agent, signal }: Step, next: () => Promise<Decision>): Promise<Decision> {
    const decision = await next()
    if (decision.kind === 'reject') return decision
    const step = { book, context, agent, signal, caller: callerOf(agent.session.header) }
    const messages = await withNotices(step, decision.messages)
    return messages.length > decision.messages.length ? { ...decision, messages } : decision
  }
  // Outermost, so that files count as sent only once no other plugin can refuse their message.
  context.on('agent/pre-step', beforeStep, true)
}
