// `npm run bench -- <data folder> [benchmark...]`: runs each benchmark in a process of its own.
import { spawnSync } from 'node:child_process'
import { cpus, totalmem } from 'node:os'
import { join } from 'node:path'
import { dataFolder } from './measure.js'

const ALL = [
  'retrieval',
  'knowledge',
  'extract',
  'search',
  'research',
  'claims',
  'feeds',
  'attachments',
  'sessions',
  'citations',
  'galaxy',
  'host',
]

const data = dataFolder()
const chosen = process.argv.length > 3 ? process.argv.slice(3) : ALL
const unknown = chosen.filter((name) => !ALL.includes(name))
if (unknown.length > 0) {
  console.error(`no benchmark ${unknown.join(', ')}; there are ${ALL.join(', ')}`)
  process.exit(2)
}

const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`
console.log(
  `${cpus().length} × ${cpus()[0].model}, ${memory}, ${process.platform}-${process.arch}, Node ${process.version}`,
)
for (const name of chosen) {
  console.log(`\n## ${name}`)
  const { status } = spawnSync(process.execPath, [join(import.meta.dirname, `${name}.js`), data], { stdio: 'inherit' })
  if (status !== 0) process.exitCode = 1
}
