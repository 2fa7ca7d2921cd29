// What every benchmark shares: its arguments, its timers and its table.
import { resolve } from 'node:path'
import { monitorEventLoopDelay } from 'node:perf_hooks'

/** The data folder that the benchmark was given; `bench/README.md` says what it holds. */
export function dataFolder() {
  if (process.argv[2]) return resolve(process.argv[2])
  console.error('usage: npm run bench -- <data folder> [benchmark...]')
  process.exit(2)
}

/** The value below which `share` of `values` lie. */
export const percentile = (values, share) =>
  values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))]

/** Runs `work` once, and gives its value with the wall time and this process's CPU time, in milliseconds. */
export async function timed(work) {
  const [start, before] = [performance.now(), process.cpuUsage()]
  const value = await work()
  const { user, system } = process.cpuUsage(before)
  return { value, ms: performance.now() - start, cpuMs: (user + system) / 1000 }
}

/** Times `{ name: work }` in turns, after one warm-up each, and gives each name's median wall time in milliseconds. */
export async function race(contenders, rounds = 5) {
  const times = Object.fromEntries(Object.keys(contenders).map((name) => [name, []]))
  for (let round = 0; round <= rounds; round++) {
    for (const [name, work] of Object.entries(contenders)) {
      const { ms } = await timed(() => work(round))
      if (round > 0) times[name].push(ms)
    }
  }
  return Object.fromEntries(Object.entries(times).map(([name, all]) => [name, percentile(all, 0.5)]))
}

/** The longest time, in milliseconds, for which the event loop stood still during `work`. */
export async function longestStall(work) {
  const delays = monitorEventLoopDelay({ resolution: 1 })
  const tick = () => new Promise((done) => setTimeout(done, 5))
  delays.enable()
  await tick()
  await work()
  await tick()
  delays.disable()
  return delays.max / 1e6
}

const show = (cell) =>
  typeof cell === 'number' && !Number.isInteger(cell) ? Number(cell.toPrecision(3)) : (cell ?? '')

/** Prints rows, which are objects, as a Markdown table. */
export function table(title, rows) {
  const columns = [...new Set(rows.flatMap(Object.keys))]
  const lines = [columns, columns.map(() => '---'), ...rows.map((row) => columns.map((column) => show(row[column])))]
  console.log(`\n### ${title}\n\n${lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n')}`)
}
