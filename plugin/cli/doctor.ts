/** What `sourcebook doctor` checks and prints. It sends nothing over the network. */
import type { Health, HealthCheck } from '#native'
import type { Book } from '../book.ts'
import { messageOf } from '../errors.ts'
import { withSearchAccess } from '../host/search-access.ts'
import { EXIT, type Invocation, plain } from './command.ts'

const check = (name: string, status: Health, detail: string): HealthCheck => ({ name, status, detail })

function configuration(book: Book): HealthCheck {
  const mistakes = new Set(Array.from(book.problems.values(), messageOf))
  return check('configuration', mistakes.size > 0 ? 'failed' : 'ok', [...mistakes].join(' ') || 'has no mistake')
}

async function rebuilt({ book, ...options }: Invocation): Promise<HealthCheck> {
  try {
    const lost = await book.withCall(options, (store, call) => store.rebuildIndex(call))
    if (lost.length === 0) return check('rebuild', 'ok', 'the index was made afresh')
    return check('rebuild', 'failed', `the stored text is damaged, so add these again: ${lost.join(', ')}`)
  } catch (error) {
    return check('rebuild', 'failed', messageOf(error))
  }
}

async function search(book: Book): Promise<HealthCheck[]> {
  const setup = await withSearchAccess({ book }, (access) => book.store.describeSearch(access))
  const noKey = setup.problems.find((problem) => problem.includes('CREDENTIAL_MISSING'))
  const mistakes = setup.problems.filter((problem) => problem !== noKey)
  const backend = (): HealthCheck => {
    if (!book.config.search.enabled) return check('search', 'ok', 'switched off')
    if (setup.backend) return check('search', 'ok', `${setup.backend} back end at ${setup.endpoint}`)
    return check('search', 'warning', `${noKey ?? 'no back end.'} What DSH itself has stored cannot be seen from here.`)
  }
  const proxy = mistakes.join(' ') || (setup.proxy ?? 'none is set')
  return [backend(), check('proxy', mistakes.length > 0 ? 'failed' : 'ok', proxy)]
}

async function examine(run: Invocation, rebuildIndex: boolean): Promise<HealthCheck[]> {
  const { book } = run
  const unloaded = [...book.problems.values()].find(({ code }) => code === 'ADDON_UNAVAILABLE')
  if (unloaded) return [check('binary', 'failed', unloaded.message)]
  return [
    check('binary', 'ok', `loaded on ${process.platform}-${process.arch}, Node ${process.versions.node}`),
    configuration(book),
    ...(rebuildIndex ? [await rebuilt(run)] : []),
    ...(await book.withCall(run, (store, call) => store.checkHealth(call))),
    ...(await search(book)),
  ]
}

/** Prints every check. The exit code is 1 if any failed; a warning is no failure. */
export async function doctor(run: Invocation, rebuildIndex: boolean): Promise<void> {
  const checks = await examine(run, rebuildIndex)
  const ok = checks.every(({ status }) => status !== 'failed')
  const line = ({ name, status, detail }: HealthCheck): string => `${status.padEnd(8)} ${name.padEnd(14)} ${detail}`
  run.print({ ok, checks }, () => plain(checks.map(line).join('\n')))
  if (!ok) process.exitCode = EXIT.negative
}
