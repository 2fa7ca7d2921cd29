// Which agents see which of our tools.
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals'
import { installHost, startHost } from '../support/host.js'
import { until } from '../support/scratch.js'
import { ALL_TOOLS, systemPromptOf, TOOLS, toolNamesOf } from '../support/tools.js'

const files = { 'notes/deploy.md': '# Deploy\n\nThe service listens on port 8443.\n' }
const oursIn = (request) => toolNamesOf(request).filter((name) => ALL_TOOLS.includes(name))

describe('in the web host', () => {
  let host
  beforeAll(async () => {
    host = await startHost({ files })
  })
  afterAll(() => host?.dispose())

  const hello = async (preset) => host.turn(await host.newSession(preset), 'Hello')

  test('a standard agent has every tool, and no trace of web_search', async () => {
    const request = await hello()
    expect(oursIn(request).toSorted()).toEqual(ALL_TOOLS.toSorted())
    expect(toolNamesOf(request)).not.toContain('web_search')
    expect(systemPromptOf(request)).not.toMatch(/\bweb_search\b/)
    expect(systemPromptOf(request)).toMatch(/kb_search/)
  })

  test('a call to web_search reaches no provider', async () => {
    const result = await host.callTool(await host.newSession(), 'web_search', { queries: ['anything'] })
    expect(result).toMatch(/^Error/)
    expect(host.model.searches).toEqual([])
  })

  test('what we add to a request does not change during a session', async () => {
    const session = await host.newSession()
    const before = await host.turn(session, 'Hello')
    await host.callTool(session, 'kb_add', { path: 'notes' })
    const after = await host.turn(session, 'Again')
    expect([after.tools, systemPromptOf(after)]).toEqual([before.tools, systemPromptOf(before)])
  })

  test('the minimal preset gets nothing of ours', async () => {
    const request = await hello('minimal')
    expect(oursIn(request)).toEqual([])
    expect(JSON.stringify(request)).not.toMatch(/kb_search|verified_|check_citations|attachment/)
  })

  test.each([
    ['minimal', 'standard', ALL_TOOLS.length],
    ['standard', 'minimal', 0],
  ])('a session that changes from %s to %s follows', async (from, agentPreset, expected) => {
    const sessionId = await host.newSession(from)
    await host.rpc('agentPreset.select', { sessionId, agentPreset })
    const request = await host.turn(sessionId, 'Hello')
    expect(oursIn(request)).toHaveLength(expected)
    expect(toolNamesOf(request)).not.toContain('web_search')
  })

  test('a subagent gets the replacement too', async () => {
    const args = { description: 'look it up', prompt: 'Task for the subagent', run_in_background: false }
    await host.turn(await host.newSession(), 'Delegate', [{ calls: [{ id: 'delegate', tool: 'subagent', args }] }])
    const isChild = ({ messages }) => messages.some(({ role, content }) => role === 'user' && content === args.prompt)
    const request = await until('the subagent', () => host.model.requests.find(isChild))
    expect(toolNamesOf(request)).toContain('verified_search')
    expect(toolNamesOf(request)).not.toContain('web_search')
  })

  test('Code Mode sees typed tools, and its programs get their values', async () => {
    const session = await host.newSession('code')
    const prompt = systemPromptOf(await host.turn(session, 'Hello'))
    for (const name of ALL_TOOLS) expect(prompt).toMatch(new RegExp(`\\b${name}: (\\{|Record<)`))
    expect(prompt).not.toMatch(/\bweb_search\b/)
    const code = `await tools.kb_add({ path: 'notes' })
      const { hits } = await tools.kb_search({ query: 'port' })
      return hits[0].path + ' ends at ' + hits[0].endLine`
    expect(await host.callTool(session, 'run_code', { code, description: 'search' })).toContain(
      'notes/deploy.md ends at 3',
    )
  })

  test.each(Object.keys(TOOLS))('switching %s off removes its tools and no others', async (part) => {
    host.patch([{ id: 'sourcebook', config: { [part]: { enabled: false } } }])
    await until('the new configuration', async () => {
      const response = await fetch(`${host.api}/status`)
      return response.ok && (await response.json().catch(() => undefined))?.[part].on === false
    })
    const request = await hello()
    expect(oursIn(request).toSorted()).toEqual(ALL_TOOLS.filter((name) => !TOOLS[part].includes(name)).toSorted())
    expect(toolNamesOf(request).includes('web_search')).toBe(part === 'search')
  })

  test('unloading gives a live agent its web_search back', async () => {
    const session = await host.newSession()
    host.patch([{ id: 'sourcebook', disabled: true }])
    await until('the plugin to unload', async () =>
      toolNamesOf(await host.turn(session, 'Hello')).includes('web_search'),
    )
    expect(oursIn(await host.turn(session, 'Hello'))).toEqual([])
    expect(host.log).not.toMatch(/\[sourcebook\] cannot/)
  })
})

test('a headless run imports, searches and exits', async () => {
  const host = await installHost({ files, profile: 'headless' })
  try {
    host.model.script.push(
      { calls: [{ id: 'add', tool: 'kb_add', args: { path: 'notes' } }] },
      { calls: [{ id: 'search', tool: 'kb_search', args: { query: 'port' } }] },
      ({ messages }) => ({ text: messages.findLast(({ role }) => role === 'tool').content }),
    )
    const { stdout } = await host.dsh('--profile', 'headless', 'Which port?')
    expect(stdout).toMatch(/notes\/deploy\.md[^]*8443/)
    expect(oursIn(host.model.requests[0])).toHaveLength(ALL_TOOLS.length)
  } finally {
    await host.dispose()
  }
})
