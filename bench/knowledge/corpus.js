// A folder of Chinese, English and code of a given size: the manuals and retrieval sets of the data folder, then
// Markdown and source files of the installed crates and npm packages. Beyond what those hold, it repeats in copies.
import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { homedir } from 'node:os'
import { basename, join } from 'node:path'
import { ROOT, writeFiles } from '../../__test__/support/scratch.js'
import { documentsOf } from './sets.js'

const SETS = ['cmrc2018', 'drcd', 'devfaq-zh', 'tidb-links', 'covidqa', 'xquad-en']
/** Passages of a set that are put into one file. */
const PASSAGES_PER_FILE = { 'tidb-links': 1, default: 8 }
/** The manuals are written twice, so that about 60% of the first 100 MB is Chinese. */
const MANUAL_COPIES = 2

function* filesBelow(folder, pattern) {
  if (!existsSync(folder)) return
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name)
    if (entry.isDirectory()) yield* filesBelow(path, pattern)
    else if (entry.isFile() && pattern.test(entry.name)) yield [basename(path), readFileSync(path, 'utf8')]
  }
}

function* setFiles(data) {
  for (const set of SETS) {
    const texts = documentsOf(data, set).map(({ text }) => text)
    const step = PASSAGES_PER_FILE[set] ?? PASSAGES_PER_FILE.default
    for (let at = 0; at < texts.length; at += step) yield [`${set}.md`, texts.slice(at, at + step).join('\n\n')]
  }
}

/** Takes from each in turn, until all are used up. */
function* inTurn(...sources) {
  for (let live = sources; live.length > 0;) {
    const steps = live.map((source) => source.next())
    yield* steps.filter(({ done }) => !done).map(({ value }) => value)
    live = live.filter((_, nth) => !steps[nth].done)
  }
}

function* sources(data, manuals) {
  const crates = join(process.env.CARGO_HOME ?? join(homedir(), '.cargo'), 'registry/src')
  const packages = join(ROOT, 'dev-host/node_modules/.pnpm')
  for (;;) {
    yield* setFiles(data)
    for (let copy = 0; copy < MANUAL_COPIES; copy++) yield* filesBelow(manuals, /\.md$/)
    yield* inTurn(filesBelow(crates, /\.md$/), filesBelow(crates, /\.rs$/), filesBelow(packages, /\.(md|ts)$/))
  }
}

/** Fills `folder` with about `megabytes` of text, and gives the number of files and bytes. */
export function writeCorpus(data, folder, megabytes) {
  const manuals = `${folder}-manuals`
  mkdirSync(manuals)
  execFileSync('tar', ['-xzf', join(data, 'manuals/zh-manuals.tar.gz'), '-C', manuals])
  let [files, bytes] = [0, 0]
  for (const [name, text] of sources(data, manuals)) {
    const size = Buffer.byteLength(text)
    // Generated tables and key fixtures are not what people import.
    if (size > 500_000 || !text.trim() || /PRIVATE KEY|\0/.test(text)) continue
    writeFiles(folder, { [`${Math.floor(files / 100)}/${files % 100}-${name}`]: text })
    files++
    bytes += size
    if (bytes >= megabytes * 1e6) break
  }
  rmSync(manuals, { recursive: true })
  return { files, bytes }
}
