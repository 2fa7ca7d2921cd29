/** Rewrites `src/engine.d.ts` from the engine's wire types. */
import { join } from 'node:path'
import { ROOT, run } from './run.ts'

run('cargo', ['test', '--release', '--quiet', 'export_bindings'], {
  env: { ...process.env, TS_RS_EXPORT_DIR: join(ROOT, 'src') },
})
