/** Single requests to the host's models, outside any session. */
import type { ModelPrompt } from '#native'
import { type ModelRequest, modelRouteOf, probe, type Services } from './probes.ts'
import type { HostCall, UserMessage } from './types.ts'

/** Gives a language model's reply to one prompt. It should stop when `signal` is aborted. */
export type AskModel = (prompt: ModelPrompt, options: { signal: AbortSignal }) => Promise<string>

/** Sends one message, and gives the text of the reply. Throws if there is none. */
export async function complete(
  models: Services['llm'],
  request: Omit<ModelRequest, 'messages'>,
  content: UserMessage['content'],
): Promise<string> {
  const message: UserMessage = { id: crypto.randomUUID(), role: 'user', content, source: { kind: 'user' } }
  let answer = ''
  for await (const chunk of models.stream({ ...request, messages: [message] })) {
    if (chunk.type === 'text-delta') answer += chunk.text
    if (chunk.reason?.failure) throw new Error(chunk.reason.failure.message)
  }
  if (!answer.trim()) throw new Error('it gave no answer')
  return answer.trim().toWellFormed()
}

/** The model of the session that made a call, which is shown the call's result anyway. */
export function sessionModel(host: HostCall | undefined): AskModel | undefined {
  const agent = host?.execution?.agent
  const [models, route] = [probe(host?.context, 'llm'), agent && modelRouteOf(agent)]
  if (!models || !route) return undefined
  return async ({ system, user }, { signal }) => {
    // A model's default effort is meant for coding, and would keep the call waiting.
    const { reasoning } = await models.resolveModelInfo(route.provider, route.model, signal)
    const reasoningEffort = reasoning?.efforts.find(({ id }) => id === 'low')?.id
    return complete(models, { ...route, system, reasoningEffort, signal }, [{ type: 'text', text: user }])
  }
}
