import { createHash } from 'node:crypto'
import { projectJson, selectJsonByDate, selectJsonExtrema } from '../../index.js'

const bytes = (feed) => Buffer.from(typeof feed === 'string' ? feed : JSON.stringify(feed))
const columns = (...names) => names.map((name) => ({ name, pointer: `/${name}` }))
const base = { arrayPointer: '', project: columns('id') }
const latest = (feed, more) =>
  selectJsonByDate(bytes(feed), {
    ...base,
    filter: { pointer: '/at', lte: '2025-07-09' },
    max: { pointer: '/at' },
    ...more,
  })
const extreme = (feed, direction, more) =>
  selectJsonExtrema(bytes(feed), { ...base, extreme: { pointer: '/n', direction, ties: 'all' }, ...more })
const project = (feed, more) => projectJson(bytes(feed), { ...base, ...more })
const ids = ({ rows }) => rows.map(({ values }) => values.id)
const many = (length, row) => Array.from({ length }, (_, index) => row(index))
const failure = (code, text = '') => ({ code, message: expect.stringContaining(text) })

describe('date selection', () => {
  test('gives every row of the latest day within the cutoff', async () => {
    const text = JSON.stringify({
      items: [
        { id: 'old', at: '2025-07-01', lts: true },
        { id: 'noon', at: '2025-07-09T12:00:00.5Z', lts: true },
        { id: 'late', at: '2025-07-10', lts: true },
        { id: 'not examined', at: 'never', lts: false },
        { id: 'day', at: '2025-07-09', lts: true },
      ],
    })
    const where = [{ pointer: '/lts', equals: true }]
    expect(await latest(`\ufeff${text}`, { arrayPointer: '/items', where })).toEqual({
      complete: true,
      truncated: false,
      evidenceSha256: createHash('sha256').update(text).digest('hex'),
      arrayPointer: '/items',
      where,
      filter: { pointer: '/at', lte: '2025-07-09' },
      max: { pointer: '/at', value: '2025-07-09', ties: 'all' },
      dateRule: expect.stringContaining('in its own zone'),
      rowsScanned: 5,
      rowsEligible: 3,
      tieCount: 2,
      rows: [
        { sourceIndex: 1, values: { id: 'noon' } },
        { sourceIndex: 4, values: { id: 'day' } },
      ],
    })
  })

  test('filters by one date and maximises another', async () => {
    const feed = [
      { id: 'a', at: '2025-01-01', ends: '2030-01-01' },
      { id: 'b', at: '2025-06-01', ends: '2026-01-01' },
      { id: 'c', at: '2026-01-01' },
    ]
    expect(ids(await latest(feed, { max: { pointer: '/ends' } }))).toEqual(['a'])
  })

  test('reads other spellings, and epochs on request', async () => {
    const spelled = ['2025-07-09T00:10:00+08:00', '2025-07-09 08:00:00', '2025/07/09', '2025年7月9日']
    const feed = [...spelled, 1_752_019_200].map((at, id) => ({ id, at }))
    await expect(latest(feed)).rejects.toMatchObject(failure('JSON_SELECTION_INVALID_ISO_DATE', 'set epoch'))
    expect(ids(await latest(feed, { epoch: 'seconds' }))).toEqual([0, 1, 2, 3, 4])
  })

  test('keeps the token of a number that a double changes', async () => {
    const feed = '[{"at":"2025-01-01","id":12345678901234567891,"v":3.10,"n":7,"z":-0,"far":1e999}]'
    const request = { project: columns('id', 'v', 'n', 'z', 'far') }
    expect((await latest(feed, request)).rows).toEqual([
      {
        sourceIndex: 0,
        values: { id: 12_345_678_901_234_567_000, v: 3.1, n: 7, z: 0, far: { jsonNumber: '1e999' } },
        exactNumbers: { id: '12345678901234567891', v: '3.10', z: '-0' },
      },
    ])
    expect((await latest(feed, { ...request, exactNumbers: true })).rows[0].values.v).toEqual({ jsonNumber: '3.10' })
  })

  test('counts only the final winner’s ties against the limit, which paging lifts', async () => {
    const tied = many(257, (id) => ({ id, at: '2025-01-01' }))
    expect((await latest(tied.slice(1))).tieCount).toBe(256)
    expect(ids(await latest([...tied, { id: 'last', at: '2025-01-02' }]))).toEqual(['last'])
    await expect(latest(tied)).rejects.toMatchObject(failure('JSON_SELECTION_TIE_LIMIT_EXCEEDED', 'offset'))
    expect((await latest(tied, { offset: 0 })).rows).toHaveLength(257)
  })

  test('skips and counts unusable rows only on request', async () => {
    const feed = [{ id: 'a', at: null, ok: true }, { id: 'b', at: '2025-01-02' }, 7, { at: '2025-01-01', ok: true }]
    const where = [{ pointer: '/ok', equals: true }]
    await expect(latest(feed, { where })).rejects.toThrow(/row 0: .*skip_invalid/)
    const skipping = await latest(feed, { where, skipInvalid: true })
    expect(skipping).toMatchObject({ rowsSkipped: 3, rowsEligible: 1 })
    expect(skipping.rows).toEqual([{ sourceIndex: 3, values: {} }])
  })
})

describe('numeric extrema', () => {
  const feedOf = (...tokens) => `[${tokens.map((token, id) => `{"id":"r${id}","n":${token}}`)}]`

  test('tells apart what doubles cannot, and ties what is only spelled differently', async () => {
    expect(ids(await extreme(feedOf('9007199254740992', '9007199254740993'), 'max'))).toEqual(['r1'])
    const least = await extreme(feedOf('2', '1.50', '15e-1', '1.5000000000000000001'), 'min', { project: columns('n') })
    expect(least.extreme).toEqual({ pointer: '/n', direction: 'min', value: { jsonNumber: '1.50' }, ties: 'all' })
    expect(least.rows.map(({ values }) => values.n.jsonNumber)).toEqual(['1.50', '15e-1'])
  })

  test('applies the cutoff before it looks at the number', async () => {
    const feed = [
      { id: 'a', at: '2025-01-01', n: 1 },
      { id: 'b', at: '2026-01-01', n: 'n/a' },
    ]
    expect(ids(await extreme(feed, 'max', { filter: { pointer: '/at', lte: '2025-12-31' } }))).toEqual(['a'])
    await expect(extreme(feed, 'max')).rejects.toMatchObject(
      failure('JSON_NUMERIC_SELECTION_EXTREME_TYPE_MISMATCH', '"n/a"'),
    )
  })

  test('answers from megabytes of rows and numbers', async () => {
    const feed = many(40_000, (n) => ({ id: `row ${n}`, n, more: many(10, (index) => n * index) }))
    const answer = await extreme(feed, 'max')
    expect(answer).toMatchObject({ rowsScanned: 40_000, rows: [{ sourceIndex: 39_999 }] })
    expect(answer.evidenceSha256).toBe(createHash('sha256').update(bytes(feed)).digest('hex'))
  })
})

describe('projection', () => {
  const audit = (requestedPointer, more) => ({
    requestedPointer,
    effectivePointer: requestedPointer,
    repairs: [],
    ...more,
  })

  test('projects nested rows, and audits each repair', async () => {
    const feed = {
      Data: [
        { id: 'a', files: [{ os: 'mac', Name: 'a.dmg' }, { os: 'win' }] },
        { id: 'b', files: [] },
      ],
    }
    const where = [{ pointer: '/os', equals: 'mac' }]
    const answer = await project(feed, {
      arrayPointer: '/data',
      nested: { arrayPointer: '/files', where, project: columns('name') },
    })
    const nested = (rowCount, rows) => ({ arrayPointer: '/files', where, rowCount, matchCount: rows.length, rows })
    expect(answer.rows).toEqual([
      { sourceIndex: 0, values: { id: 'a' }, nested: nested(2, [{ sourceIndex: 0, values: { name: 'a.dmg' } }]) },
      { sourceIndex: 1, values: { id: 'b' }, nested: nested(0, []) },
    ])
    const recased = (requestedSegment, effectiveSegment) => ({
      effectivePointer: `/${effectiveSegment}`,
      repairs: [{ kind: 'ascii_case', segmentIndex: 0, requestedSegment, effectiveSegment }],
    })
    expect(answer.pointerAudits).toEqual({
      array: audit('/data', recased('data', 'Data')),
      where: [],
      project: [audit('/id', { name: 'id' })],
      nested: {
        array: audit('/files'),
        where: [audit('/os')],
        project: [audit('/name', { name: 'name', ...recased('name', 'Name') })],
      },
    })
  })

  test('prefers the exact key, and falls back to a root array', async () => {
    const answer = await project([{ ID: 'other', id: 'exact' }], { arrayPointer: '/items' })
    expect(ids(answer)).toEqual(['exact'])
    expect(answer.arrayPointer).toBe('/items')
    expect(answer.pointerAudits.array).toEqual(
      audit('/items', { effectivePointer: '', repairs: [{ kind: 'root_array_fallback' }] }),
    )
  })

  test('follows escapes in pointers, keys and values', async () => {
    const feed = '[{"a\\/b":{"~":[null,"\\u4e2d\\n"]},"":"\\u0078"}]'
    const request = { where: [{ pointer: '/', equals: 'x' }], project: [{ name: 'id', pointer: '/a~1b/~0/1' }] }
    expect(ids(await project(feed, request))).toEqual(['中\n'])
  })

  test('never converts types, says so, and compares numbers exactly', async () => {
    const feed = '[{"id":"a","year":2.025e3},{"id":"b","year":9007199254740993}]'
    const withYear = (equals) => project(feed, { where: [{ pointer: '/year', equals }] })
    expect(await withYear('2025')).toMatchObject({ matchCount: 0, rows: [], hint: expect.stringContaining('a number') })
    expect(ids(await withYear(2025))).toEqual(['a'])
    expect(ids(await withYear(9_007_199_254_740_992))).toEqual([])
    expect(ids(await withYear({ jsonNumber: '9007199254740993' }))).toEqual(['b'])
  })

  test('takes an object’s members as rows on request', async () => {
    const feed = { time: { '1.0': '2025-01-01', 1.1: '2025-02-01' } }
    const request = { arrayPointer: '/time', project: [{ name: 'at', pointer: '' }] }
    await expect(project(feed, request)).rejects.toMatchObject(
      failure('JSON_PROJECTION_ARRAY_TYPE_MISMATCH', 'members'),
    )
    const dated = { filter: { pointer: '', lte: '2025-07-09' }, max: { pointer: '' } }
    expect((await latest(feed, { ...request, ...dated, members: true })).rows).toEqual([
      { sourceIndex: 1, sourceKey: '1.1', values: { at: '2025-02-01' } },
    ])
  })

  test('pages, within a row too, and the pages join to the whole', async () => {
    const feed = many(12, (id) => ({ id: `r${id}`, files: many(id % 3 ? 2 : 30, (n) => ({ id: `r${id}.${n}` })) }))
    const seen = []
    for (let page = { nextOffset: 0, truncated: true }; page.truncated;) {
      const nested = { arrayPointer: '/files', project: columns('id'), offset: page.nextNestedOffset }
      page = await project(feed, { nested, offset: page.nextOffset, pageBytes: 600 })
      expect(page.matchCount).toBe(12)
      expect(JSON.stringify(page.rows).length).toBeLessThan(610)
      seen.push(...page.rows.flatMap((row) => ids(row.nested)))
    }
    expect(seen).toEqual(feed.flatMap(({ files }) => files.map(({ id }) => id)))
  })

  test.each([
    ['INVALID_JSON', '[{"id":"a"},]', {}, 'at byte 12'],
    ['DUPLICATE_KEY', '[{"id":"a","x":{"k":1,"k":2}}]', {}, '"k"'],
    ['ROOT_TYPE_MISMATCH', '"text"', {}],
    ['ROW_TYPE_MISMATCH', [[]], {}],
    ['POINTER_NOT_FOUND', { items: [], total: 0 }, { arrayPointer: '/itmes' }, '"items", "total"'],
    ['POINTER_NOT_FOUND', [{ id: 'a' }], { where: [{ pointer: '/gone', equals: null }] }, 'skip_invalid'],
    ['POINTER_TYPE_MISMATCH', { a: 1 }, { arrayPointer: '/a/b' }],
    ['INVALID_POINTER', { a: [[]] }, { arrayPointer: '/a/00' }],
    ['INVALID_POINTER', [], { arrayPointer: 'items' }],
    ['INVALID_POINTER', [], { arrayPointer: '/a~2' }],
    ['INVALID_POINTER', [], { arrayPointer: '/a'.repeat(33) }],
    ['NON_SCALAR_PROJECTION', [{ id: {} }], {}],
    ['NUMERIC_PROJECTION_UNSUPPORTED', [{ id: 1 }], {}, 'exact_numbers'],
    ['OUTPUT_TOO_LARGE', [{ id: 'x'.repeat(65_537) }], {}],
    ['AMBIGUOUS_POINTER_REPAIR', [{ Id: 'a', ID: 'b' }], {}],
    ['INCONSISTENT_POINTER_REPAIR', [{ id: 'a' }, { ID: 'b' }], {}],
    ['INVALID_REQUEST', [], { project: [] }],
    ['INVALID_REQUEST', [], { project: columns('a', 'a') }],
    ['INVALID_REQUEST', [], { project: columns('__proto__') }],
    ['INVALID_REQUEST', [], { where: [] }],
    ['INVALID_REQUEST', [], { where: [{ pointer: '/a', equals: [] }] }],
    ['INVALID_REQUEST', [], { where: [{ pointer: '/a', equals: 1, not: true }] }],
  ])('fails with %s (case %#)', async (code, ...[feed, request, text]) => {
    await expect(project(feed, request)).rejects.toMatchObject(failure(`JSON_PROJECTION_${code}`, text))
  })
})

test('the selection tools repair nothing, and need a match', async () => {
  const feed = [{ ID: 'a', at: '2025-01-01' }]
  await expect(latest(feed)).rejects.toMatchObject(failure('JSON_SELECTION_POINTER_NOT_FOUND'))
  await expect(latest(feed, { arrayPointer: '/0' })).rejects.toMatchObject(failure('JSON_SELECTION_ROOT_TYPE_MISMATCH'))
  await expect(extreme([], 'max')).rejects.toMatchObject(failure('JSON_NUMERIC_SELECTION_NO_MATCH'))
})

test('bytes must be UTF-8, and at most 64 MiB', async () => {
  const latin = Buffer.from('[{"id":"é"}]', 'latin1')
  await expect(projectJson(latin, base)).rejects.toMatchObject(failure('JSON_PROJECTION_INVALID_UTF8'))
  const huge = Buffer.alloc(64 * 2 ** 20 + 1)
  await expect(projectJson(huge, base)).rejects.toMatchObject(failure('JSON_PROJECTION_INPUT_TOO_LARGE'))
})
