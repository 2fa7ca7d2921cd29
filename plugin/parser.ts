/** A parser process. The engine starts it and talks to it over standard input and output. */
import { writeSync } from 'node:fs'
import { messageOf } from './errors.ts'
import { loadNative } from './native.ts'

try {
  const native = await loadNative()
  native.serveParser()
} catch (error) {
  // The parent reports whatever comes in place of a greeting.
  writeSync(1, messageOf(error))
  process.exit(1)
}
process.exit(0)
