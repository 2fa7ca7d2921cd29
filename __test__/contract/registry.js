// Mounts the plugin on a later host's real tool registry and prompt. The services around them are stand-ins,
// because the rest of those hosts cannot be installed.
import { once } from 'node:events'
import { createServer } from 'node:http'
import * as plugin from '../../lib/index.js'
import { makePng } from '../support/attachments.js'
import { importFromHost } from '../support/later-hosts.js'

const SEER = { id: 'seer', name: 'Seer', inputModalities: ['text', 'image'] }

function provideServices(context, server, session) {
  context.provide('sessions', { get: (id) => (id === session.header.id ? session : undefined) })
  context.provide('webServer', { register: ({ handler }) => (server.on('request', handler), () => {}) })
  context.provide('attachments', {
    saveImage: async ({ data, mediaType }) => ({
      attachmentId: 'sha256:0',
      mediaType,
      bytes: data.length,
      width: 2,
      height: 2,
    }),
  })
  context.provide('llm', {
    listProviders: () => [{ id: 'mock', name: 'Mock' }],
    listModels: async () => [SEER],
    resolveModelInfo: async () => SEER,
    async *stream() {
      yield { type: 'text-delta', text: 'A blue square.' }
      yield { type: 'finish', reason: { kind: 'stop' } }
    },
  })
}

/** Uploads a text and a picture, makes `calls` in order (`$text` and `$picture` stand for their ids), then unloads. */
export async function runOnRegistry(version, workspace, calls) {
  const load = (name) => importFromHost(version, name)
  const [{ Context }, tools, prompt, { createScope }] = await Promise.all(
    ['cordis', 'dsh-tools', 'dsh-system-prompt', 'dsh-scope'].map(load),
  )
  const context = new Context()
  const server = createServer()
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const session = { header: { id: 'contract', version: version === '0.1.5' ? 3 : 4, cwd: workspace } }
  const agent = { id: 'contract', session, options: { provider: 'mock', model: 'seer' } }
  provideServices(context, server, session)
  await context.plugin(prompt.default)
  await context.plugin(tools.default)
  const output = { schema: {}, render: () => [] }
  context.tools.register({
    name: 'web_search',
    description: 'Stock',
    parameters: { type: 'object' },
    output,
    execute: async () => ({}),
  })
  await context.plugin({ inject: ['tools'], apply: (loop) => void (agent.ctx = createScope(loop, agent).ctx) })
  const assemble = () => context.systemPrompt.assemble({ scope: agent })

  const fiber = await context.plugin(plugin, {})
  context.emit('agent/created', { agent })
  const loaded = await assemble()
  for (const { parameters } of loaded.tools) tools.assertObjectJsonSchema(parameters)

  const ids = {}
  for (const [key, name, body] of [
    ['$text', 'minutes.txt', 'Migrate by Wednesday.\n'],
    ['$picture', 'square.png', makePng(2, 2)],
  ]) {
    const route = `http://127.0.0.1:${server.address().port}/plugins/dsh-sourcebook/api/attachments?sessionId=contract&name=${name}`
    ids[key] = (await (await fetch(route, { method: 'POST', body })).json()).attachmentId
  }
  const message = { id: 'message', role: 'user', content: [], source: { kind: 'user' } }
  context.emit('agent/inbox/inserted', { agent, message })
  const step = { agent, signal: new AbortController().signal }
  const { messages } = await context.waterfall('agent/pre-step', step, async () => ({
    kind: 'enter',
    messages: [message],
  }))

  const results = []
  for (const [name, args] of JSON.parse(JSON.stringify(calls), (_, value) => ids[value] ?? value)) {
    const call = {
      callId: `call-${results.length}`,
      name,
      arguments: args,
      agent,
      signal: new AbortController().signal,
    }
    const { isError, content } = await context.tools.execute(call)
    results.push({ name, isError, text: content[0].text })
  }

  await fiber.dispose()
  server.close().closeAllConnections()
  return { results, notice: messages[1], loaded, unloaded: await assemble() }
}
