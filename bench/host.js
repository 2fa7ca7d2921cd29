// What Sourcebook costs when nobody uses it, and what each interface adds to one search.
//
// Two homes, one with the plugin and one without, take turns, and each figure is a median. Start-up runs from the
// spawn to the printed URL. A turn is one user message and a one-word scripted answer.
import { execFileSync } from 'node:child_process'
import { openSourcebook } from '../lib/api.js'
import { CLI } from '../__test__/support/cli.js'
import { installHost } from '../__test__/support/host.js'
import { race, table, timed, percentile } from './measure.js'

const files = Object.fromEntries(
  Array.from({ length: 200 }, (_, n) => [`notes/${n}.md`, `# Service ${n}\n\n服务 ${n} 的端口是 ${8000 + n}。\n`]),
)
const hosts = { with: await installHost({ files }), without: await installHost({ plugins: [] }) }
const { home, workspace } = hosts.with
const book = await openSourcebook({ home, workspace })

/** Medians of what `measure` gives for each host, and what the plugin adds. */
async function compare(name, rounds, measure, target) {
  const times = { with: [], without: [] }
  for (let round = 0; round <= rounds; round++) {
    for (const side of Object.keys(times)) {
      const ms = await measure(hosts[side])
      if (round > 0) times[side].push(ms)
    }
  }
  const [ours, bare] = [percentile(times.with, 0.5), percentile(times.without, 0.5)]
  return { Measure: name, 'Without, ms': bare, 'With, ms': ours, 'Added, %': (ours / bare - 1) * 100, Target: target }
}

/** From sending a message to the model's last request of the turn. */
async function turn(host, calls = []) {
  const session = await host.newSession()
  await host.turn(session, 'Warm up')
  const start = performance.now()
  let end
  const answer = () => ((end = performance.now()), { text: 'Done.' })
  await host.turn(session, 'Hello', [...calls, answer])
  return end - start
}

async function startUp(host) {
  await host.stop()
  return (await timed(() => host.start())).ms
}

try {
  await book.call('kb_add', { path: 'notes' })
  table('Added to the host', [
    await compare('Start-up, with 200 documents imported', 15, startUp, 'under 5%'),
    await compare('A turn that uses none of our tools', 40, turn),
  ])

  const query = { query: '服务 端口' }
  const node = (...args) => execFileSync(process.execPath, args, { cwd: workspace })
  const search = (id) => turn(hosts.with, [{ calls: [{ id: `call_${id}`, tool: 'kb_search', args: query }] }])
  const quick = await race(
    {
      Library: () => book.call('kb_search', query),
      HTTP: async () => (await fetch(`${hosts.with.api}/search?q=${query.query}`)).json(),
    },
    200,
  )
  const inHost = []
  for (let round = 0; round < 20; round++) inHost.push((await search(round)) - (await turn(hosts.with)))
  const commands = await race(
    {
      'Command line: `search`': () => node(CLI, '--home', home, 'search', query.query),
      'Command line: `--version`': () => node(CLI, '--version'),
      'Node with an empty script': () => node('--eval', ''),
    },
    20,
  )
  const all = { ...quick, 'Tool in the host, with its extra model request': percentile(inHost, 0.5), ...commands }
  table(
    'One search of 200 notes, by interface',
    Object.entries(all).map(([Interface, ms]) => ({ Interface, ms })),
  )
} finally {
  await book.close()
  for (const host of Object.values(hosts)) await host.dispose()
}
