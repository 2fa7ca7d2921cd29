/** Turns an import that takes long into a job of the host, so that the agent can go on. */
import type { Call, KbAddRequest, KbAddResult, KbProgress } from '#native'
import { describeError } from '../errors.ts'
import type { ToolContext } from '../tool.ts'
import { type JobHooks, probe } from './probes.ts'

/** An import that ends within this time is answered directly. */
const PATIENCE_MS = 3000

/** What `kb_add` answers when its import goes on in the background. */
export interface ImportJob extends KbProgress {
  jobId: string
}

type Outcome = Awaited<JobHooks['done']>

function jobHooks(
  work: Promise<KbAddResult>,
  call: Call,
  progress: () => KbProgress,
  describe: (result: KbAddResult) => string,
): JobHooks {
  const { promise: done, resolve: settle } = Promise.withResolvers<Outcome>()
  let report: string | undefined
  work.then(
    (result) => {
      report = describe(result)
      settle({ status: 'completed', detail: report.split('\n', 1)[0] })
    },
    (thrown: unknown) => {
      const { code, message } = describeError(thrown)
      report = `${message} What was imported stays; kb_add goes on from there.`
      settle(code === 'ABORTED' ? { status: 'killed' } : { status: 'failed', detail: message })
    },
  )
  return {
    done,
    // A session or host that shuts down has not cancelled the import: it runs on, or resumes at the next start.
    cancel: (reason) =>
      /^(owner|jobs service) disposed$/.test(reason ?? '') ? settle({ status: 'killed' }) : call.cancel(),
    readOutput: () => report ?? `${progress().done} of ${progress().total} files imported.`,
  }
}

/** Imports. With no host, or one that has no jobs for this agent, it returns only when the import is done. */
export async function importOrJob(
  request: KbAddRequest,
  { book, store, call, host }: ToolContext,
  describe: (result: KbAddResult) => string,
): Promise<KbAddResult | ImportJob> {
  const progress = new book.native.ImportProgress()
  const work = store.kbAdd(request, progress, call)
  const [jobs, owner] = [probe(host?.context, 'jobs'), host?.execution?.agent]
  if (!jobs || !owner) return work

  const patience = Promise.withResolvers<void>()
  const timer = setTimeout(patience.resolve, PATIENCE_MS)
  const result = await Promise.race([work, patience.promise]).finally(() => clearTimeout(timer))
  if (result) return result
  try {
    const run = (): JobHooks => jobHooks(work, call, () => progress.get(), describe)
    return { jobId: jobs.start({ kind: 'kb', label: `Import ${request.path}`, owner, run }), ...progress.get() }
  } catch {
    // The host refuses a job when the agent has no tools to control it, or has too many.
    return work
  }
}
