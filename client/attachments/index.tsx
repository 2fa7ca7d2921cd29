/** Attachments in the page: the uploader, on hosts that lack one, and the files under sent messages. */
import type { ComponentType, ReactNode } from 'react'
import type { Uploader } from '../../plugin/http/attachments.ts'
import { api } from '../api.ts'
import type { Area } from '../area.ts'
import { report } from '../host/guard.tsx'
import type { Page } from '../host/page.tsx'
import type { ComposerProps } from '../host/probes.ts'
import styles from './attachments.css'
import { bubbles } from './bubbles.tsx'
import { Dock } from './dock.tsx'
import type { RailProps } from './draft.ts'
import { Picker } from './picker.tsx'
import { Rail } from './rail.ts'

function addUploader(page: Page, limits: Uploader): void {
  // Rails outlive their views, so that an upload goes on while another session is on screen.
  const rails = new Map<string, Rail>()

  function withRail(View: ComponentType<RailProps>): ComponentType<ComposerProps> {
    return (props): ReactNode => {
      const { sessionId } = props
      if (!sessionId) return null
      const rail = rails.get(sessionId) ?? new Rail(sessionId, limits)
      rails.set(sessionId, rail)
      return <View key={sessionId} {...props} rail={rail} />
    }
  }

  page.slot('conversation.input.left', { id: 'sourcebook-attach' }, withRail(Picker))
  // Before the host's queue, which is drawn joined to the composer.
  page.slot('conversation.input.dock', { id: 'sourcebook-rail', order: 15 }, withRail(Dock))
  page.effect(() => {
    const unloaded = new AbortController()
    const warn = (event: Event): unknown => [...rails.values()].some(({ isBusy }) => isBusy) && event.preventDefault()
    window.addEventListener('beforeunload', warn, unloaded)
    window.addEventListener('pagehide', () => rails.forEach((rail) => rail.abandon()), unloaded)
    return () => unloaded.abort()
  })
}

export const attachments: Area = {
  part: 'attachments',
  styles: [styles],
  mount(page) {
    page.row(bubbles)
    api<Uploader>('attachments/uploader')
      .then((uploader) => uploader.needed && addUploader(page, uploader))
      .catch((error: unknown) => report('cannot add the uploader', error))
  },
}
