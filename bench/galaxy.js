// The galaxy, in the real host and a headless browser.
//
// The manuals are cut at line ends into 2,000 and 20,000 documents. "First" is a request to a host that has just
// started, so it covers keywords, links, clusters and layout. The peer does the layout alone: d3-force with its
// default link, many-body and centre forces, run until it stops, on the graph that we answered with. Panning is a
// mouse drag in a 1440 x 900 window, timed by the gaps between animation frames.
import { execFileSync } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { join, relative } from 'node:path'
import { gzipSync } from 'node:zlib'
import { forceCenter, forceLink, forceManyBody, forceSimulation } from 'd3-force'
import { launchBrowser, openPage } from '../__test__/support/browser.js'
import { sourcebook } from '../__test__/support/cli.js'
import { installHost } from '../__test__/support/host.js'
import { makeScratch, ROOT } from '../__test__/support/scratch.js'
import { dataFolder, percentile, table, timed } from './measure.js'

function readManuals() {
  const { workspace, remove } = makeScratch()
  execFileSync('tar', ['xzf', join(dataFolder(), 'manuals/zh-manuals.tar.gz'), '-C', workspace])
  const files = readdirSync(workspace, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())
  const paths = files.map(({ parentPath, name }) => relative(workspace, join(parentPath, name)))
  const manuals = paths
    .filter((path) => !/[\\/]\./.test(path))
    .map((path) => [path, readFileSync(join(workspace, path), 'utf8')])
  remove()
  return manuals
}

/** `count` documents: each manual whole or in equal parts, the longest cut most. */
function cutInto(manuals, count) {
  const cuts = manuals.map(([path, text]) => ({ path, lines: text.split('\n').filter(Boolean), parts: 1 }))
  const partLength = ({ lines, parts }) => lines.length / parts
  for (let made = cuts.length; made < count; made++)
    cuts.reduce((a, b) => (partLength(b) > partLength(a) ? b : a)).parts++
  return cuts.flatMap((cut) =>
    Array.from({ length: cut.parts }, (_, part) => [
      cut.path.replace(/\.md$/, `-${part}.md`),
      cut.lines.slice(part * partLength(cut), (part + 1) * partLength(cut)).join('\n'),
    ]),
  )
}

async function withHost(documents, work) {
  const host = await installHost({ files: Object.fromEntries(documents) })
  try {
    await sourcebook(host, ['add', '.'])
    return await work(host)
  } finally {
    await host.dispose()
  }
}

async function restart(host) {
  await host.stop()
  await host.start()
  await fetch(`${host.api}/status`)
}

const getGraph = (host) => timed(async () => (await fetch(`${host.api}/graph`)).json())

function runD3({ nodes, edges }) {
  const simulation = forceSimulation(nodes.map(() => ({})))
    .force('link', forceLink(edges.map(({ source, target }) => ({ source, target }))))
    .force('charge', forceManyBody())
    .force('center', forceCenter())
    .stop()
  while (simulation.alpha() >= simulation.alphaMin()) simulation.tick()
}

/** The gaps between frames, in milliseconds, during `work`. */
async function frameGaps(page, work) {
  await page.evaluate(() => {
    const times = (window.frameTimes = [])
    const note = (time) => window.frameTimes === times && times.push(time) && requestAnimationFrame(note)
    requestAnimationFrame(note)
  })
  await work()
  const times = await page.evaluate(() => [window.frameTimes, delete window.frameTimes][0])
  return times.slice(1).map((time, frame) => time - times[frame])
}

async function pan(page) {
  await page.waitForTimeout(1000)
  await page.mouse.move(1000, 480)
  await page.mouse.down()
  const gaps = await frameGaps(page, async () => {
    for (let step = 1; step <= 150; step++)
      await page.mouse.move(720 + 280 * Math.cos(step / 20), 480 + 200 * Math.sin(step / 20))
  })
  await page.mouse.up()
  return {
    'frames/s': (1000 * gaps.length) / gaps.reduce((a, b) => a + b),
    'p95 frame, ms': percentile(gaps, 0.95),
    'longest, ms': Math.max(...gaps),
  }
}

async function browse(browser, host) {
  await restart(host)
  const page = await openPage(browser, host, { theme: 'dark', viewport: { width: 1440, height: 900 } })
  await page.waitForTimeout(1000)
  let opening
  const gaps = await frameGaps(page, async () => {
    opening = await timed(async () => {
      await page.getByRole('button', { name: 'Knowledge galaxy' }).click()
      await page.waitForFunction(() => document.querySelector('.sb-sky canvas')?.style.transform)
    })
  })
  const whole = await pan(page)
  await page.mouse.move(560, 420)
  await page.mouse.wheel(0, -900)
  const close = await pan(page)
  await page.close()
  return { openMs: opening.ms, stallMs: Math.max(...gaps), whole, close }
}

function linksByFolder({ nodes, edges, clusters }, depth) {
  const folders = nodes.map(({ path }) =>
    path
      .split(/[\\/]workspace[\\/]/)[1]
      .split(/[\\/]/)
      .slice(0, -1)
      .slice(0, depth)
      .join('/'),
  )
  const pairs = (count) => count * (count - 1)
  const sizes = Object.values(Object.groupBy(folders, String)).map(({ length }) => length)
  return {
    folders: depth === 1 ? 'top level' : 'innermost',
    clusters: clusters.length,
    'links within one, %':
      (100 * edges.filter(({ source, target }) => folders[source] === folders[target]).length) / edges.length,
    'by chance, %': (100 * sizes.reduce((sum, size) => sum + pairs(size), 0)) / pairs(nodes.length),
  }
}

const manuals = readManuals()
await withHost(manuals, async (host) => {
  await host.start()
  const { value } = await getGraph(host)
  table(`Links among the ${value.nodes.length} manuals`, [linksByFolder(value, 1), linksByFolder(value, Infinity)])
})

const settling = []
const panning = []
const browser = await launchBrowser()
for (const count of [2000, 20_000]) {
  await withHost(cutInto(manuals, count), async (host) => {
    const rounds = []
    for (let round = 0; round < (count === 2000 ? 3 : 1); round++) {
      await restart(host)
      const [first, again] = [await getGraph(host), await getGraph(host)]
      const d3 = await timed(() => runD3(first.value))
      rounds.push({ graph: first.value, first: first.ms, again: again.ms, d3: d3.ms })
    }
    const median = (name) =>
      percentile(
        rounds.map((round) => round[name]),
        0.5,
      )
    const { openMs, stallMs, whole, close } = await browse(browser, host)
    settling.push({
      documents: count,
      planets: rounds[0].graph.nodes.length,
      'd3-force, ms': median('d3'),
      'first, ms': median('first'),
      'times as fast': median('d3') / median('first'),
      target: count === 2000 ? '2' : '',
      'unchanged, ms': median('again'),
      'first click to picture, ms': openMs,
      'longest frame, ms': stallMs,
    })
    panning.push(
      { documents: count, view: 'whole', ...whole, target: '60' },
      { documents: count, view: 'close', ...close, target: '60' },
    )
  })
}
await browser.close()

table('A settled map', settling)
table('Panning', panning)
table('The client bundle', [
  { 'gzipped, KB': gzipSync(readFileSync(join(ROOT, 'lib/client.js'))).length / 1000, target: 'under 150' },
])
