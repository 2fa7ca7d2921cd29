/** Builds a fresh clone, so that installing from a git URL works. A built checkout is left as it is. */
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { ROOT } from './run.ts'

if (!existsSync(join(ROOT, 'lib'))) await import('./build.ts')
