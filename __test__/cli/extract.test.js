import { afterAll, expect, test } from '@jest/globals'
import { sourcebook } from '../support/cli.js'
import { DRAW_PICTURE, drawText, pdf } from '../support/documents.js'
import { makeScratch } from '../support/scratch.js'

const scratch = makeScratch({
  '报告.pdf': pdf([drawText('通知'), DRAW_PICTURE]),
  'scan.pdf': pdf([DRAW_PICTURE]),
  'big5.txt': Buffer.from('b371aabe', 'hex'),
})
afterAll(scratch.remove)

const extract = (args, options) => sourcebook(scratch, ['extract', ...args], options)

test('prints the text, and warnings apart from it', async () => {
  const { code, stdout, stderr } = await extract(['报告.pdf'])
  expect([code, stdout.trim()]).toEqual([0, '通知'])
  expect(stderr).toMatch(/^warning: .*page 2/)
})

test('--json gives the whole document', async () => {
  const { stdout } = await extract(['报告.pdf', '--json'])
  expect(JSON.parse(stdout)).toMatchObject({ format: 'pdf', pages: [{ page: 1, startLine: 1 }, { page: 2 }] })
})

test('takes an encoding, and a page on standard input', async () => {
  expect((await extract(['big5.txt', '--encoding', 'big5'])).stdout).toBe('通知\n')
  const input = '<html><nav>Menu</nav><p>Text'
  expect((await extract(['-'], { input })).stdout).toBe('Menu\n\nText\n')
  expect((await extract(['-', '--url', 'https://a.example/'], { input })).stdout).toBe('Text\n')
})

test.each([
  ['scan.pdf', 'NO_TEXT_LAYER'],
  ['absent.pdf', 'NOT_FOUND'],
])('%s fails with %s', async (file, reason) => {
  expect(await extract([file])).toMatchObject({ code: 3, stdout: '', stderr: expect.stringContaining(`${reason}: `) })
})
