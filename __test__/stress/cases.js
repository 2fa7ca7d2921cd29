// Every stress case, with its full size and the small one that the test suite runs.
import { damagedFiles, fullDisk, newerFormat, readOnlyHome } from './disks.js'
import { limits } from './limits.js'
import { kills, threeProcesses } from './processes.js'
import { closing, manyCalls } from './resources.js'

export const CASES = {
  kills: { run: kills, full: { times: 200 }, quick: { times: 6 } },
  processes: { run: threeProcesses, full: { rounds: 100 }, quick: { rounds: 5 } },
  'full-disk': { run: fullDisk, full: { megabytes: 24 }, quick: { megabytes: 6 } },
  'read-only': { run: readOnlyHome },
  damaged: { run: damagedFiles, full: { times: 100 }, quick: { times: 4 } },
  newer: { run: newerFormat },
  calls: { run: manyCalls, full: { calls: 10_000 }, quick: { calls: 400 } },
  closing: { run: closing, full: { files: 2000 }, quick: { files: 60 } },
  limits: { run: limits, full: { withinMs: 5000 }, quick: {} },
}

/** Resolves with one line on what held, or rejects with what did not. */
export const runCase = (name, size, seed) => CASES[name].run({ ...CASES[name][size], seed })
