import { afterAll, beforeAll, describe, expect, test } from '@jest/globals'
import { LATER_HOSTS } from '../support/later-hosts.js'
import { callInNode } from '../support/node.js'
import { makeScratch } from '../support/scratch.js'
import { ALL_TOOLS } from '../support/tools.js'
import { json, startWeb } from '../support/web.js'

const PAGE = 'https://acme.example/pricing'
const FEED = 'https://acme.example/releases.json'
const feed = {
  source_url: FEED,
  allowed_domains: ['acme.example'],
  array_pointer: '',
  project: [{ name: 'v', pointer: '/v' }],
}

/** Each call, with a piece of the text that the model must be shown. */
const CALLS = [
  ['verified_search', { query: 'Acme Pro price' }, '$20 per month'],
  ['verified_research', { query: 'Acme Pro price', claims: ['Acme Pro costs $20 per month'] }, '$20 per month'],
  [
    'verified_json_selection',
    { ...feed, filter: { pointer: '/day', lte: '2026-02-01' }, max: { pointer: '/day' } },
    'first',
  ],
  [
    'verified_json_numeric_extrema',
    { ...feed, extreme: { pointer: '/size', direction: 'max', ties: 'all' } },
    'second',
  ],
  ['verified_json_projection', feed, 'second'],
  ['kb_add', { path: 'deploy.md' }, 'deploy.md'],
  ['kb_add_url', { url: PAGE }, `url:${PAGE}`],
  ['kb_search', { query: 'port' }, '8443'],
  ['kb_read', { path: 'deploy.md' }, '8443'],
  ['kb_remember', { title: 'Port clash', problem: 'Taken', solution: 'Move it' }, 'Recorded as experience:'],
  ['kb_experiences', {}, 'Port clash'],
  ['kb_list', {}, 'deploy.md'],
  ['kb_stats', {}, 'sourcebook.sqlite'],
  ['kb_ingest_session', {}, 'session'],
  ['check_citations', { answer: 'It says "The service listens on port 8443" (deploy.md:1).' }, 'quoted'],
  ['kb_remove', { path: 'deploy.md' }, 'Removed'],
  ['list_attachments', {}, 'minutes.txt'],
  ['read_attachment', { attachment_id: '$text' }, 'Migrate by Wednesday.'],
  ['place_attachment', { attachment_id: '$text', target_path: 'in/minutes.txt' }, 'in/minutes.txt'],
  ['add_image_to_context', { attachment_id: '$picture' }, 'square.png'],
  ['visual_assist', { attachment_id: '$picture' }, 'A blue square.'],
]

let web
beforeAll(async () => {
  web = await startWeb({
    [PAGE]: '<title>Pricing</title><p>Acme Pro costs $20 per month.</p>',
    [FEED]: json([
      { v: 'first', day: '2026-01-05', size: 1 },
      { v: 'second', day: '2026-03-05', size: 2 },
    ]),
  })
  web.search = () => [{ url: PAGE, title: 'Pricing', excerpt: 'Acme Pro costs $20 per month.' }]
})
afterAll(() => web?.close())

describe.each(LATER_HOSTS)('on the tool registry of DSH %s', (version) => {
  const scratch = makeScratch({ 'deploy.md': 'The service listens on port 8443.\n' })
  let run
  beforeAll(async () => {
    const calls = [...CALLS, ['kb_search', { query: 7 }], ['web_search', {}]]
    const env = { ...web.env, DSH_HOME: scratch.home, DEEPSEEK_API_KEY: 'test-key' }
    run = await callInNode('contract/registry.js', 'runOnRegistry', [version, scratch.workspace, calls], env)
  })
  afterAll(scratch.remove)

  test('the agent is offered exactly our tools, and each is tried', () => {
    expect(run.loaded.tools.map(({ name }) => name).toSorted()).toEqual(ALL_TOOLS.toSorted())
    expect(CALLS.map(([name]) => name).toSorted()).toEqual(ALL_TOOLS.toSorted())
  })

  test.each(CALLS.map(([name, , text], index) => [name, text, index]))('%s runs', (name, text, index) => {
    expect(run.results[index]).toEqual({ name, isError: false, text: expect.stringContaining(text) })
  })

  test("the notice of a message's files has the source that this log format takes", () => {
    const producer =
      version === '0.1.5' ? { kind: 'plugin', plugin: 'dsh-sourcebook' } : { kind: 'plugin:dsh-sourcebook' }
    expect(run.notice.source).toEqual({ ...producer, form: 'notice', summary: '📎 2 · minutes.txt, square.png' })
  })

  test('wrong arguments and web_search are refused', () => {
    expect(run.results.slice(-2)).toMatchObject([
      { isError: true, text: expect.stringContaining('INVALID_ARGS: query') },
      { isError: true },
    ])
  })

  test('all our schemas and guidance stay under 16,000 characters', () => {
    const guidance = run.loaded.sections.filter(({ name }) => name.startsWith('sourcebook:')).map(({ text }) => text)
    expect(guidance).toHaveLength(4)
    const tools = run.loaded.tools.map((tool) => ({ type: 'function', function: tool }))
    expect(JSON.stringify(tools).length + guidance.join('\n\n').length).toBeLessThan(16_000)
  })

  test('unloading leaves nothing behind', () => {
    expect(run.unloaded.tools.map(({ name }) => name)).toEqual(['web_search'])
    expect(JSON.stringify(run.unloaded.sections)).not.toContain('sourcebook')
  })
})
