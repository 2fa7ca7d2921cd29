// The knowledge base from the command line.
import { afterAll, beforeAll, expect, test } from '@jest/globals'
import { sourcebook } from '../support/cli.js'
import { makeScratch, writeFiles } from '../support/scratch.js'

const LONG = Array.from({ length: 9000 }, (_, n) => `line ${n % 1000}`).join('\n')
const scratch = makeScratch({
  'notes/deploy.md': '# Deploy\n\n端口改成 8443。\nNever rm -rf.\n',
  'notes/long.txt': LONG,
})
const run = (...args) => sourcebook(scratch, args)

beforeAll(() => run('add', 'notes'))
afterAll(scratch.remove)

test('search prints the citation and the matching lines, coloured only on request', async () => {
  expect(await run('search', '端口')).toMatchObject({
    code: 0,
    stdout: 'notes/deploy.md:1-4  Deploy\n    3  端口改成 8443。\n',
  })
  const { stdout } = await sourcebook(scratch, ['search', '端口'], { env: { FORCE_COLOR: '1' } })
  expect(stdout).toContain('\u001B[31m端口\u001B[39m')
  expect((await run('search', '--', 'rm', '-rf')).stdout).toContain('Never rm -rf.')
})

test('read prints a citation, or all of a long file', async () => {
  expect((await run('read', 'notes/deploy.md:3-4')).stdout).toBe('端口改成 8443。\nNever rm -rf.\n')
  expect((await run('read', 'notes/long.txt')).stdout).toBe(`${LONG}\n`)
})

test('remember, list, remove and stats agree', async () => {
  const lesson = ['remember', 'Disk full', '--problem', 'ENOSPC', '--solution', 'Prune images', '--json']
  const { path } = JSON.parse((await run(...lesson)).stdout)
  expect((await run('list', '--kind', 'experience')).stdout).toMatch(`${path}  `)
  expect((await run('stats')).stdout).toMatch(/^2 documents and 1 experience/)
  expect((await run('remove', path)).stdout).toMatch(/^Removed 1 document/)
  expect(JSON.parse((await run('stats', '--json')).stdout).experiences).toBe(0)
})

test('call runs any tool, as text or as its value', async () => {
  expect((await run('call', 'kb_search', '{"query":"8443"}')).stdout).toContain(
    '<source untrusted cite="notes/deploy.md:1-4"',
  )
  const piped = await sourcebook(scratch, ['call', 'kb_search', '-', '--json'], { input: '{"query":"8443"}' })
  expect(JSON.parse(piped.stdout).hits).toMatchObject([{ path: 'notes/deploy.md' }])
})

test.each([
  [0, ['--help']],
  [1, ['search', 'zzzzzz']],
  [2, ['search']],
  [2, ['search', 'a', '--limit', '900']],
  [2, ['call', 'kb_nothing']],
  [2, ['call', 'kb_search', '{']],
  [3, ['add', '..']],
  [3, ['read', 'absent.md']],
])('exit code %i for %j', async (code, args) => {
  expect((await run(...args)).code).toBe(code)
})

test('an import with a file that failed exits with 1, and names it', async () => {
  writeFiles(scratch.workspace, { 'bad/torn.pdf': '%PDF-1.7\n1 0 obj', 'bad/fine.md': 'fine' })
  expect(await run('add', 'bad')).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/failed bad\/torn\.pdf \(DAMAGED/),
  })
})
