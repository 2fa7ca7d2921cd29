import { filterSources, normalizeDomains } from '../../index.js'

const urlsOf = ({ sources }) => sources.map(({ url }) => url)
const sourcesAt = (...urls) => urls.map((url) => ({ url }))
const INVALID_FILTER = expect.objectContaining({ code: 'VERIFIED_SEARCH_INVALID_FILTER' })

describe('normalizeDomains', () => {
  test('lower-cases, converts by IDNA, and keeps the first of each', () => {
    expect(normalizeDomains(['B.example', 'gov.cn', 'b.example', '例子.中国'])).toEqual([
      'b.example',
      'gov.cn',
      'xn--fsqu00a.xn--fiqs8s',
    ])
  })

  test.each([
    '',
    ' a.example',
    'a.example\u3000',
    'https://a.example',
    'a.example/x',
    'a.example:443',
    'me@a.example',
    '*.a.example',
    'a_b.example',
    'a.example.',
    '.a.example',
    'example',
    '-a.example',
    '%61.example',
    '127.0.0.1',
    '127.1',
    '0x7f.1',
    '１２７.０.０.１',
    '[::1]',
    'a.1',
    `${'a'.repeat(64)}.example`,
    `${'abcdefghi.'.repeat(25)}example`,
  ])('refuses %j', (entry) => {
    expect(() => normalizeDomains(['ok.example', entry])).toThrow(INVALID_FILTER)
  })

  test('takes one to twenty', () => {
    const domains = (length) => Array.from({ length }, (_, index) => `d${index}.example`)
    expect(normalizeDomains(domains(20))).toHaveLength(20)
    for (const length of [0, 21]) expect(() => normalizeDomains(domains(length))).toThrow(INVALID_FILTER)
  })
})

describe('filterSources', () => {
  test('matches whole labels, on any port, with or without a final dot', () => {
    const inside = ['https://acme.test/a', 'http://docs.acme.test:8080/', 'https://ACME.test./b', 'https://例子.中国/']
    const outside = ['https://notacme.test/', 'https://acme.test.evil.test/', 'https://evil.test/acme.test']
    const result = filterSources(sourcesAt(...outside, ...inside), ['acme.test', '例子.中国'])
    expect(urlsOf(result)).toEqual([
      'https://acme.test/a',
      'http://docs.acme.test:8080/',
      'https://acme.test/b',
      'https://xn--fsqu00a.xn--fiqs8s/',
    ])
    expect(result.filteredOut).toBe(3)
  })

  test('drops and counts unusable URLs', () => {
    const unusable = ['/docs', 'javascript:alert(1)', 'https://me:pw@a.test/', `https://a.test/${'x'.repeat(8192)}`]
    expect(filterSources(sourcesAt(...unusable, 'https://a.test/'))).toEqual({
      sources: [{ url: 'https://a.test/' }],
      filteredOut: 4,
    })
  })

  test('merges on the URL less its tracking parts, and keeps distinct resources apart', () => {
    const { sources, filteredOut } = filterSources([
      { url: 'https://a.test/q?code=600519&utm_source=x#top', title: 'first' },
      { url: 'https://a.test/q?code=000001&password=x' },
      { url: 'https://a.test/q?FBCLID=1&code=600519', title: 'second' },
    ])
    expect(sources).toEqual([
      { url: 'https://a.test/q?code=600519', title: 'first' },
      { url: 'https://a.test/q?code=000001' },
    ])
    expect(filteredOut).toBe(0)
  })

  test('puts text on one line, within its cap, and leaves out what is blank', () => {
    const [source] = filterSources([
      { url: 'https://a.test/', title: ' a\u0007\n b ', snippet: '😀'.repeat(5000), publishedAt: ' ' },
    ]).sources
    expect(source).toEqual({ url: 'https://a.test/', title: 'a b', snippet: `${'😀'.repeat(3999)}…` })
  })
})
