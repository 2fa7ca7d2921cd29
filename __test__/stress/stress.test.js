// Each stress case at its small size, with a fixed seed. `run.js` runs them in full.
import { expect, test } from '@jest/globals'
import { callInNode } from '../support/node.js'

test.each([
  ['kills', /acknowledged writes were kept/],
  ['processes', /a backup made meanwhile restored/],
  ['full-disk', /writes kept|skipped/],
  ['read-only', /WRITE_FAILED|skipped/],
  ['damaged', /clear errors/],
  ['newer', /STORE_TOO_NEW/],
  ['calls', /all of 400 calls|skipped/],
  ['closing', /no file, thread or parser is left|skipped/],
  ['limits', /limits refused/],
])('%s', async (name, summary) => {
  expect(await callInNode('stress/cases.js', 'runCase', [name, 'quick', 1])).toMatch(summary)
})
