// The web tools in the real host: what the model reads, the cards, the host's provider and the clock.
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { jest } from '@jest/globals'
import { mountTimeContext } from '../../plugin/host/time-context.ts'
import { installHost, startHost } from '../support/host.js'
import { replyTo } from '../support/reviewer.js'
import { writeFiles } from '../support/scratch.js'
import { json, startWeb } from '../support/web.js'

const FEED = 'https://acme.example/feed'
const ROWS = Array.from({ length: 20_000 }, (_, n) => ({ id: `版本 ${n}`, at: '2025-01-01', n }))
const clocksIn = ({ messages }) => JSON.stringify(messages).split('Time sampled while').length - 1

let web
beforeAll(async () => {
  web = await startWeb({ 'https://acme.example/pricing': '<p>Acme Pro costs $20 a month.</p>', [FEED]: json(ROWS) })
})
afterAll(() => web.close())

describe('with a key', () => {
  let host
  let session
  const feed = {
    source_url: FEED,
    allowed_domains: ['acme.example'],
    array_pointer: '',
    project: [{ name: 'id', pointer: '/id' }],
  }
  const lastMeta = async () => (await host.events(session)).findLast(({ type }) => type === 'tool/result').data.meta

  beforeAll(async () => {
    host = await startHost({ env: web.env, config: { search: { excerptTimeoutMs: 50_000 } } })
    session = await host.newSession()
  })
  afterAll(() => host.dispose())

  test('the model reads excerpts, labelled provider text and gaps, and the card lists the sources', async () => {
    host.model.search = () => [
      { url: 'https://acme.example/pricing?token=s3cret', title: 'Pricing', excerpt: 'Said by the provider' },
      { url: 'https://acme.example/gone', title: 'Only a title' },
      { url: 'https://other.example/' },
    ]
    const text = await host.callTool(session, 'verified_search', {
      query: 'Acme Pro',
      allowed_domains: ['acme.example'],
    })
    expect(text).toMatch(/origin="fetched".*sha256="\w{64}" offsets="0-27">\nAcme Pro costs \$20 a month\./)
    expect(text).toMatch(/origin="provider.*\nSaid by the provider/)
    expect(text).toMatch(/Only a title.*\nGAP/)
    expect(text).not.toMatch(/s3cret|other\.example/)
    expect(await lastMeta()).toEqual({
      sources: [
        { url: 'https://acme.example/pricing', title: 'Pricing', snippet: 'Acme Pro costs $20 a month.' },
        { url: 'https://acme.example/gone', title: 'Only a title' },
      ],
      truncated: false,
    })
  })

  test('nothing found and nothing allowed read differently', async () => {
    const args = { query: 'Acme Pro', allowed_domains: ['gov.example'] }
    expect(await host.callTool(session, 'verified_search', args)).toMatch(/3 results came back, but none.*unresolved/)
    host.model.search = () => []
    expect(await host.callTool(session, 'verified_search', args)).toMatch(/No results came back.*unresolved/)
  })

  describe('research', () => {
    const claim = 'Acme Pro will set you back twenty dollars monthly'
    const args = { query: 'Acme', claims: [claim], seed_urls: ['https://acme.example/pricing'] }
    const isReview = ({ messages }) => messages[0].content.startsWith('You check claims')

    test('is reviewed by the session’s model, at low effort and apart from the conversation', async () => {
      const reviews = []
      host.model.aside = (body) => {
        if (!isReview(body)) return { text: 'A title' }
        reviews.push(body)
        return { text: replyTo(body.messages[1].content, { [claim]: ['stated', 'costs $20 a month'] }) }
      }
      expect(await host.callTool(session, 'verified_research', args)).toMatch(/covered \(reviewed\)[^]*costs \$20/)
      expect(reviews).toMatchObject([
        { model: host.model.requests.at(-1).model, reasoning_effort: 'low', messages: [{}, { role: 'user' }] },
      ])
    })

    test('goes on by words, and says so, when the provider refuses the review', async () => {
      host.model.aside = (body) => (isReview(body) ? Promise.reject(new Error('refused')) : { text: 'A title' })
      const text = await host.callTool(session, 'verified_research', { ...args, claims: ['Acme Pro price'] })
      expect(text).toMatch(/"Acme Pro price": covered: passage 1\.\n {2}The review failed: ".*400/)
    })
  })

  test('long pages and snippets all fit in one result', async () => {
    const long = '专业版的价格是每月二十元。'.repeat(2000)
    const sources = Array.from({ length: 8 }, (_, n) => ({
      url: `https://long.example/${n}`,
      title: long,
      excerpt: long,
    }))
    for (const { url } of sources) web.sites[url] = `<p>${long}</p>`
    host.model.search = () => sources
    const text = await host.callTool(session, 'verified_search', { query: '专业版 价格' })
    expect(Buffer.byteLength(text)).toBeLessThan(48_000)
    expect(text).toMatch(/^8 sources/)
    expect(text.match(/<\/source>/g)).toHaveLength(16)
  })

  test('a long projection says first how to go on, and other tools stay usable in the turn', async () => {
    const first = await host.callTool(session, 'verified_json_projection', feed)
    const offset = Number(/^More rows follow: call again with offset (\d+)/.exec(first)[1])
    expect(Buffer.byteLength(first)).toBeLessThan(48_000)
    expect(first).toMatch(new RegExp(`"版本 ${offset - 1}"}}\n</source>$`))
    const { messages } = await host.turn(session, 'Go on.', [
      { calls: [{ id: 'rest', tool: 'verified_json_projection', args: { ...feed, offset } }] },
      {
        calls: [
          {
            id: 'top',
            tool: 'verified_json_numeric_extrema',
            args: { ...feed, extreme: { pointer: '/n', direction: 'max' } },
          },
        ],
      },
    ])
    const resultOf = (id) => messages.find((message) => message.tool_call_id === id).content
    expect(resultOf('rest')).toContain(`>\n{"sourceIndex":${offset},`)
    expect(resultOf('top')).toContain('The max is 19999, in 1 row')
    expect((await lastMeta()).sources).toMatchObject([{ url: FEED }])
  })

  test('a Code Mode program gets a page that is not cut to the model’s size', async () => {
    const code = `return (await tools.verified_json_projection(${JSON.stringify(feed)})).projection.rows.length`
    expect(await host.callTool(await host.newSession('code'), 'run_code', { code, description: 'Count' })).toContain(
      '20000',
    )
  })

  test('there is one clock, none in the minimal preset, and no second beside the user’s own', async () => {
    expect(clocksIn(await host.turn(await host.newSession(), 'Hello'))).toBe(1)
    expect(clocksIn(await host.turn(await host.newSession('minimal'), 'Hello'))).toBe(0)
    await host.stop()
    host.patch([{ insert: [{ id: 'clock', name: '@deepseek-ai/dsh-time-context' }] }])
    await host.start()
    expect(clocksIn(await host.turn(await host.newSession(), 'Hello'))).toBe(1)
  })
})

test('a host without the clock package takes its steps, and the user is told once', async () => {
  const told = jest.spyOn(console, 'error').mockImplementation(() => undefined)
  const loader = { import: () => Promise.reject(new Error('Cannot find package')) }
  let onStep
  const host = { get: (name) => ({ loader })[name], on: (_, listener) => (onStep = listener) }
  mountTimeContext(host, { config: { search: { timeContext: true } } })
  const step = () => onStep({ agent: { session: { header: {} } } }, () => 'entered')
  expect([await step(), await step()]).toEqual(['entered', 'entered'])
  expect(told).toHaveBeenCalledTimes(1)
  told.mockRestore()
})

test('a headless run gets the clock on its first step', async () => {
  const host = await installHost({ profile: 'headless' })
  try {
    await host.dsh('--profile', 'headless', 'Hello')
    expect(clocksIn(host.model.requests[0])).toBe(1)
  } finally {
    await host.dispose()
  }
})

describe('with no search key, and the clock switched off', () => {
  const PROVIDER = `
    export const inject = ['web']
    export const apply = (ctx) => void ctx.web.registerSearchProvider({
      id: 'own',
      available: () => true,
      async search({ query }) {
        if (query.startsWith('unset')) throw Object.assign(new Error('no key'), { code: 'WEB_PROVIDER_CREDENTIAL_MISSING' })
        const sources = [{ url: 'https://other.example/', title: '😀'[0] }, {}, { url: 'https://acme.example/pricing', title: query }]
        return { sources, truncated: false }
      },
    })`
  let host
  let session

  beforeAll(async () => {
    host = await installHost({ env: { ...web.env, DSH_VERIFIED_SEARCH_DISABLE_TIME_CONTEXT: '1' } })
    writeFiles(host.root, { 'provider.mjs': PROVIDER })
    host.patch([
      { id: 'sourcebook', config: { search: { apiKeyEnv: 'SEARCH_KEY', excerptTimeoutMs: 50_000 } } },
      { id: 'web', config: { searchProvider: 'own' } },
      { insert: [{ id: 'own', name: pathToFileURL(join(host.root, 'provider.mjs')).href }] },
    ])
    await host.start()
    session = await host.newSession()
  })
  afterAll(() => host.dispose())

  test('the host’s provider searches, under the allowlist', async () => {
    const text = await host.callTool(session, 'verified_search', {
      query: 'Acme Pro',
      allowed_domains: ['acme.example'],
    })
    expect(text).toMatch(/"Acme Pro site:acme.example"[^]*costs \$20/)
    expect(text).not.toContain('other.example')
    expect(host.model.searches).toEqual([])
    expect(clocksIn(host.model.requests.at(-1))).toBe(0)
  })

  test('with no provider either, the error says what to set', async () => {
    expect(await host.callTool(session, 'verified_search', { query: 'unset' })).toMatch(
      /CREDENTIAL_MISSING.*Set SEARCH_KEY/,
    )
  })
})
