/** Builds the optimised addon, its loader `index.js` and its types `index.d.ts`. */
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { NapiCli } from '@napi-rs/cli'
import { ROOT } from './run.ts'

/** The bindings' wrappers (`src/json.rs`, `src/reply.rs`), as JavaScript sees them. */
const WRAPPERS = 'type Json<T> = T\ntype Reply<T> = Promise<T>\n'

const dtsHeader = readFileSync(join(ROOT, 'src/engine.d.ts'), 'utf8') + WRAPPERS
const { task } = await new NapiCli().build({ cwd: ROOT, release: true, platform: true, esm: true, dtsHeader })
await task
