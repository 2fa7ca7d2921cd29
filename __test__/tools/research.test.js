// verified_research from arguments to result. What covers a claim is tested beside the judge, in Rust.
import { createHash } from 'node:crypto'
import { describe, expect, test } from '@jest/globals'
import { sourcebook } from '../support/cli.js'
import { drawText, pdf } from '../support/documents.js'
import { until } from '../support/scratch.js'
import { json, SEARCH_API, webPerTest } from '../support/web.js'

const world = webPerTest()
const PRICING = 'https://acme.example/pricing'
const PAGE = '<title>Acme</title><p>😀 Welcome.<p>Acme Pro costs $20 per month.<p>Acme does not support SSO.'
const lead = (url, excerpt) => ({ url, title: 'A page', excerpt })
const never = () => undefined

async function research(args, options) {
  const book = await world.open(options)
  return book.call('verified_research', { query: 'Acme', ...args })
}

const statuses = ({ lanes }) => lanes.flatMap(({ claims }) => claims.map(({ status }) => status))

test('plain claims are enough, and each open one says why (R2)', async () => {
  world.web.sites[PRICING] = PAGE
  world.web.search = () => [lead(PRICING)]
  const result = await research({ claims: ['Acme Pro price', 'Acme Pro costs $30 per month', 'Acme supports SSO'] })
  expect(result.lanes[0].claims).toMatchObject([
    { id: 'claim-1', status: 'covered' },
    { status: 'missing', reason: 'other_figure', nearest: { text: 'Acme Pro costs $20 per month.' } },
    { status: 'missing', reason: 'contradicted' },
  ])
  expect(result.unresolvedClaims.map(({ claim }) => claim)).toEqual(['claim-2', 'claim-3'])
  expect(result).toMatchObject({ allClaimsCovered: false, lanes: [{ status: 'partial', attempts: 2 }] })
})

test("the replaced plugin's call works, and seeds that cover it need no key", async () => {
  world.web.sites[PRICING] = PAGE
  const scope = { kind: 'document', must_include: ['Acme'] }
  const claim = {
    id: 'price',
    query: 'Pro price',
    evidence_must_include: ['per month'],
    value_kind: 'generic_text',
    scope,
  }
  const lane = {
    id: 'Node.js',
    query: 'acme pricing',
    gap_query: 'acme plans',
    allowed_domains: ['acme.example'],
    seed_urls: [PRICING, 'https://acme.example/unneeded'],
    required_claims: [claim],
  }
  const result = await research({ lanes: [lane] }, { config: { search: { apiKey: undefined } } })
  expect(result).toMatchObject({
    allLanesFetched: true,
    sources: [
      { origin: 'seed', round: 0, claimEvidence: [{ claimId: 'price', matchedRequiredPhrases: ['per month'] }] },
    ],
    lanes: [{ stopReason: 'all_claims_covered', seedChecks: [{ status: 'covered' }, { status: 'skipped' }] }],
  })
  expect(world.web.requests.map(({ url }) => url)).toEqual([PRICING])
})

test('an excerpt can be checked against the stored text, with no network', async () => {
  world.web.sites[PRICING] = PAGE
  const scratch = await world.web.openBook()
  const args = { query: 'Acme', claims: ['Acme Pro price'], seed_urls: [PRICING] }
  const { excerpt, excerptStart, excerptEnd, contentSha256 } = (await scratch.book.call('verified_research', args))
    .sources[0].evidence
  await scratch.book.close()
  const { stdout } = await sourcebook(scratch, ['receipts', 'text', contentSha256])
  scratch.remove()
  expect(createHash('sha256').update(stdout).digest('hex')).toBe(contentSha256)
  expect(stdout.slice(excerptStart, excerptEnd)).toBe(excerpt)
})

test("a later result is read, a PDF too, and a provider's text never counts (M7, N5)", async () => {
  const manual = 'https://acme.example/manual.pdf'
  world.web.sites[PRICING] = '<p>Nothing of use.'
  world.web.sites[manual] = {
    type: 'application/pdf',
    body: pdf([drawText('Cover'), drawText('The Acme timeout is 30 seconds.')]),
  }
  world.web.search = () => [lead(PRICING, 'Acme Pro costs $20 per month.'), lead(manual)]
  const result = await research({ claims: ['Acme timeout is 30 seconds', 'Acme Pro costs $20 per month'] })
  expect(statuses(result)).toEqual(['covered', 'missing'])
  expect(result.sources[0]).toMatchObject({ url: manual, evidence: { page: 2 } })
})

test('gap_query runs for what is still open, and a page is fetched once for all lanes', async () => {
  world.web.sites[PRICING] = PAGE
  world.web.search = (query) => (query === 'second' ? [lead(PRICING)] : [])
  const lane = { query: 'first', gap_query: 'second', required_claims: ['Acme Pro price'] }
  const result = await research({ lanes: [lane, lane] })
  expect(result.sources).toMatchObject([{ round: 1 }, { round: 1 }])
  expect(world.web.requestsTo(PRICING)).toHaveLength(1)
})

describe('a failure stays inside its lane', () => {
  const lanes = [
    { allowed_domains: ['acme.example'], seed_urls: [PRICING], required_claims: ['Acme Pro price'] },
    { required_claims: ['Globex price'] },
  ]

  test.each([
    ['a missing key (R1)', { apiKey: undefined }, never],
    ['the deadline (R1)', { researchTimeoutMs: 5000 }, never],
    ['a refusal', {}, json({ error: { message: 'Insufficient Balance' } }, { status: 402 })],
  ])('%s', async (_, search, provider) => {
    Object.assign(world.web.sites, { [PRICING]: PAGE, [SEARCH_API]: provider })
    const result = await research({ lanes }, { config: { search } })
    expect(statuses(result)).toEqual(['covered', 'blocked'])
    expect(result.lanes[1].obstacles).toHaveLength(1)
  })

  test('a page that only its scripts would draw (M6)', async () => {
    world.web.sites[PRICING] = '<div id="app"></div><script>draw()</script>'
    const {
      lanes: [lane],
    } = await research({ claims: ['Acme Pro price'], seed_urls: [PRICING] })
    expect(lane).toMatchObject({ claims: [{ status: 'blocked' }], obstacles: [expect.stringMatching(/script/)] })
  })
})

test('one lane does not wait for another (R3)', async () => {
  const asked = []
  world.web.search = async (query) => {
    asked.push(query)
    if (query === 'slow') await until("the other lane's second search", () => asked.includes('quick again'))
    return []
  }
  const lane = (query) => ({ query, gap_query: `${query} again`, required_claims: ['Acme price'] })
  await research({ lanes: [lane('slow'), lane('quick')] })
  expect(asked.slice(2)).toEqual(['quick again', 'slow again'])
})

test('every fault of a request is named in one error (R2)', async () => {
  const lane = { query: 'a', gap_query: 'a', seed_urls: ['http://acme.example/'], required_claims: [' '] }
  await expect(research({ lanes: [lane] })).rejects.toMatchObject({
    code: 'VERIFIED_RESEARCH_INVALID_REQUEST',
    message: expect.stringMatching(/gap_query.*allowed_domains.*https.*required_claims\[0\]/),
  })
})

test('a call can be cancelled (R4)', async () => {
  const leaving = new AbortController()
  world.web.sites[PRICING] = () => leaving.abort()
  const args = { query: 'Acme', claims: ['price'], seed_urls: [PRICING] }
  const book = await world.open()
  await expect(book.call('verified_research', args, { signal: leaving.signal })).rejects.toMatchObject({
    code: 'VERIFIED_SEARCH_ABORTED',
  })
})

test('the model is told what is open, and the text of many long excerpts stays within the limit', async () => {
  const facts = Array.from({ length: 24 }, (_, n) => `星河${n + 1}号的端口是 ${9000 + n}`)
  world.web.sites[PRICING] = facts.map((fact) => `<p>${fact}，${'其余的说明从略，'.repeat(200)}完。`).join('')
  const scratch = await world.web.openBook()
  const args = JSON.stringify({ query: '星河', seed_urls: [PRICING], claims: [...facts.slice(1), '银杏的价格'] })
  const { stdout } = await sourcebook(scratch, ['call', 'verified_research', args], { env: world.web.env })
  await scratch.dispose()
  expect(Buffer.byteLength(stdout)).toBeLessThan(48_000)
  expect(stdout).toMatch(/23 of 24 claims covered[^]*Unresolved: lane-1\/claim-24/)
})
