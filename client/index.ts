/** The browser half. A missing injected service blocks the host's whole page, so all but `slots` are probed for. */
import type { Status } from '../plugin/http/server.ts'
import { api } from './api.ts'
import type { Area } from './area.ts'
import { attachments } from './attachments/index.tsx'
import { guarded, report } from './host/guard.tsx'
import { Page } from './host/page.tsx'
import type { ClientContext } from './host/probes.ts'
import { cards } from './cards/index.tsx'
import { citations } from './citations/index.ts'
import { galaxy } from './galaxy/index.ts'
import { panel } from './panel/index.tsx'
import { problems } from './problems.tsx'
import { settings } from './settings/index.tsx'
import base from './ui/base.css'

export const inject = ['slots']

const AREAS: Area[] = [problems, panel, galaxy, cards, attachments, settings, citations]

/** Milliseconds between attempts: the page can load while the host is still starting our routes. */
const RETRY_DELAYS = [500, 2000, 8000]

async function askStatus(signal: AbortSignal): Promise<Status> {
  for (const delay of RETRY_DELAYS) {
    const status = await api<Status>('status', { signal }).catch(() => signal.throwIfAborted())
    if (status) return status
    await new Promise((resolve) => setTimeout(resolve, delay))
  }
  return api<Status>('status', { signal })
}

function mount(page: Page): void {
  const areas = AREAS.filter(({ part }) => !part || page.status[part].on)
  page.addStyles(new Set([base, ...areas.flatMap(({ styles = [] }) => styles)]))
  for (const area of areas) guarded('a view did not start', () => area.mount(page))
}

/** Never throws, because that would replace the host's page with an error. */
export function apply(context: ClientContext): void {
  guarded('cannot start', () =>
    context.effect(() => {
      const unloaded = new AbortController()
      askStatus(unloaded.signal)
        .then((status) => mount(new Page(context, status)))
        .catch((error: unknown) => unloaded.signal.aborted || report('cannot start', error))
      return () => unloaded.abort()
    }),
  )
}
