/** A progress bar on standard error, for a terminal only. */
import type { KbProgress } from '#native'

const WIDTH = 30
/** Also the wait before the first frame, so that a quick import shows none. */
const FRAME_MS = 150

/** Draws `progress` until `work` settles. */
export async function withProgressBar<T>(progress: () => KbProgress, work: Promise<T>): Promise<T> {
  if (!process.stderr.isTTY) return work
  const show = (text: string): boolean => process.stderr.write(`\r${text}\u001B[K`)
  const timer = setInterval(() => {
    const { done, total } = progress()
    if (total === 0) return void show('Looking for files…')
    const bar = '█'.repeat(Math.floor((WIDTH * done) / total)).padEnd(WIDTH, '░')
    show(`${bar} ${Math.floor((100 * done) / total)}%  ${done}/${total} files`)
  }, FRAME_MS)
  try {
    return await work
  } finally {
    clearInterval(timer)
    show('')
  }
}
