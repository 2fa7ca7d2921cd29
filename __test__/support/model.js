// A loopback stand-in for the chat API and for the Messages search route.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'

function streamReply(response, { text = '', calls = [] }) {
  const event = (delta, finish = null) =>
    response.write(`data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason: finish }] })}\n\n`)
  response.writeHead(200, { 'content-type': 'text/event-stream' })
  for (const content of text.match(/[^]{1,40}/gu) ?? []) event({ content })
  for (const [index, { id, tool, args = {} }] of calls.entries()) {
    event({ tool_calls: [{ index, id, type: 'function', function: { name: tool, arguments: JSON.stringify(args) } }] })
  }
  event({}, calls.length > 0 ? 'tool_calls' : 'stop')
  response.end('data: [DONE]\n\n')
}

/** The Messages reply that lists `[{ url, title, excerpt?, age? }]`. */
export function messagesReply(sources) {
  const results = sources.map(({ url, title, age }) => ({ type: 'web_search_result', url, title, page_age: age }))
  const citations = sources.filter(({ excerpt }) => excerpt).map(({ url, excerpt }) => ({ url, cited_text: excerpt }))
  return {
    content: [
      { type: 'web_search_tool_result', content: results },
      { type: 'text', text: 'Summary.', citations },
    ],
  }
}

/**
 * Each request that carries tools takes the next entry of `model.script`: `{ text?, calls?: [{ id, tool, args }] }`,
 * or a function of the request that gives one. `model.aside` answers the rest, such as requests for a title.
 */
export async function startModel() {
  const model = {
    script: [],
    aside: () => ({ text: 'Scripted session' }),
    search: () => [],
    requests: [],
    searches: [],
  }

  async function handle(request, response) {
    const body = await json(request)
    if (request.url === '/search/messages') {
      model.searches.push(body)
      const reply = messagesReply(await model.search(body))
      return response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(reply))
    }
    if (!body.tools?.length) return streamReply(response, await model.aside(body))
    model.requests.push(body)
    const step = model.script.shift() ?? { text: 'Done.' }
    return streamReply(response, typeof step === 'function' ? await step(body) : step)
  }

  // Not a 5xx, which the host would retry.
  const server = createServer((request, response) =>
    handle(request, response).catch((error) => response.writeHead(400).end(String(error))),
  )
  await once(server.listen(0, '127.0.0.1'), 'listening')
  model.url = `http://127.0.0.1:${server.address().port}`
  model.close = () => server.close().closeAllConnections()
  return model
}
