// The stress run: `npm run stress -- [--quick] [--seed N] [case...]`. It needs a build, and takes some minutes.
import { parseArgs } from 'node:util'
import { CASES, runCase } from './cases.js'

const options = { quick: { type: 'boolean' }, seed: { type: 'string', default: String(Date.now()) } }
const { values, positionals } = parseArgs({ options, allowPositionals: true })
if (positionals.some((name) => !(name in CASES))) {
  console.error(`The cases are ${Object.keys(CASES).join(', ')}.`)
  process.exit(2)
}

console.log(`seed ${values.seed}`)
for (const name of positionals.length > 0 ? positionals : Object.keys(CASES)) {
  const started = performance.now()
  try {
    const summary = await runCase(name, values.quick ? 'quick' : 'full', values.seed)
    console.log(`ok      ${name} (${Math.round((performance.now() - started) / 1000)} s): ${summary}`)
  } catch (error) {
    console.log(`FAILED  ${name}: ${error.stack}`)
    process.exitCode = 1
  }
}
