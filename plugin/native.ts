/** Loads the addon, and says plainly why when it cannot. */
import { messageOf, SourcebookError } from './errors.ts'

/** The addon's exports. */
export type Native = typeof import('#native')

/** The generated loader blames npm for every failure; the real reasons are down its `cause` chain. */
function rootCause(error: unknown): string {
  const reasons: string[] = []
  for (let link = error; link; link = (link as { cause?: unknown }).cause) {
    reasons.push(messageOf(link).split('\n')[0] ?? '')
  }
  const real = reasons.find((reason) => !/^Cannot find (native binding|module|package)/.test(reason))
  return real ?? 'no binary for this platform is installed'
}

/** Rejects with `ADDON_UNAVAILABLE`. */
export async function loadNative(): Promise<Native> {
  try {
    return await import('#native')
  } catch (cause) {
    throw new SourcebookError(
      'ADDON_UNAVAILABLE',
      `Sourcebook's native addon did not load on ${process.platform}-${process.arch}: ${rootCause(cause)}. ` +
        'Reinstall dsh-sourcebook with its optional dependencies, or build it from source.',
      { cause },
    )
  }
}
