// Processes that are killed in mid-write, and processes that share one store.
import assert from 'node:assert/strict'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { sourcebook } from '../support/cli.js'
import { until } from '../support/scratch.js'
import { inScratch, open, seeded, startChild, verifyStore, WRITES } from './workload.js'

/** Kills on one store, after which the next starts afresh, so that its creation is cut short too. */
const KILLS_PER_STORE = 10

/** In a child: imports, remembers and uploads all at once, reading each write back, for `rounds` or for ever. */
export async function keepWriting({ place, prefix, rounds }, tell) {
  const book = await open(place)
  tell({})
  const loops = Object.entries(WRITES).map(async ([kind, { write, verify }]) => {
    for (let n = 0; n < (rounds ?? Infinity); n++) {
      const name = `${prefix}-${kind}-${n}`
      const value = await write(book, name)
      tell({ kind, name, value })
      if (rounds) await verify(book, name, value)
    }
  })
  await Promise.all(loops)
  await book.close()
}

const acknowledgedBy = ({ told }) => told.filter(({ kind }) => kind)

export async function kills({ times, seed }) {
  const below = seeded(seed)
  let writes = 0
  for (let done = 0; done < times;) {
    await inScratch(async (place) => {
      const all = []
      do {
        const writer = startChild('processes.js', 'keepWriting', { place, prefix: `kill${done}` })
        await writer.started
        // Counting writes, and not only time, puts the kill amid work on a machine of any speed.
        const wanted = done % KILLS_PER_STORE === 0 ? 0 : below(16)
        await Promise.race([until('writes', () => acknowledgedBy(writer).length >= wanted), writer.ended])
        await sleep(below(40))
        writer.child.kill('SIGKILL')
        await writer.ended
        all.push(...acknowledgedBy(writer))
        // Every other time, it is the next writer that meets what the kill left.
        if (done % 2 === 0) await verifyStore(place, acknowledgedBy(writer))
      } while (++done % KILLS_PER_STORE !== 0 && done < times)
      await verifyStore(place, all)
      writes += all.length
    })
  }
  assert.ok(writes > 0)
  return `${times} kills; all ${writes} acknowledged writes were kept`
}

export const threeProcesses = ({ rounds }) =>
  inScratch(async (place) => {
    const writers = ['a', 'b', 'c'].map((prefix) =>
      startChild('processes.js', 'keepWriting', { place, prefix, rounds }),
    )
    const ended = Promise.all(writers.map((writer) => writer.ended))
    await Promise.race([until('writes', () => writers.flatMap(acknowledgedBy).length >= rounds * 3), ended])
    const beforeBackup = writers.flatMap(acknowledgedBy)
    const backup = join(place.root, 'backup')
    const [made] = await Promise.all([sourcebook(place, ['backup', backup]), ended])
    assert.equal(made.code, 0, made.stderr)

    const all = writers.flatMap(acknowledgedBy)
    assert.equal(all.length, rounds * 9)
    await verifyStore(place, all)
    const restored = { ...place, home: join(place.root, 'restored') }
    assert.equal((await sourcebook(restored, ['restore', backup])).code, 0)
    await verifyStore(restored, beforeBackup)
    return `${all.length} writes kept; a backup made meanwhile restored the ${beforeBackup.length} before it`
  })
