/** Sourcebook's page in the host's settings. Each part that is on adds its sections. */
import type { ComponentType } from 'react'
import type { Part } from '../../plugin/config/index.ts'
import type { Area } from '../area.ts'
import { ReceiptSettings } from '../citations/receipt-settings.tsx'
import { Boundary } from '../host/guard.tsx'
import { AttachmentSettings } from './attachments.tsx'
import styles from './settings.css'

const SECTIONS: { part: Part; View: ComponentType }[] = [
  { part: 'attachments', View: AttachmentSettings },
  { part: 'citations', View: ReceiptSettings },
]

export const settings: Area = {
  styles: [styles],
  mount(page) {
    const sections = SECTIONS.filter(({ part }) => page.status[part].on)
    if (sections.length === 0) return
    page.slot('settings.section', { id: 'sourcebook', order: 100, label: () => 'Sourcebook' }, () => (
      <div className="sb-settings">
        {sections.map(({ part, View }) => (
          <Boundary key={part}>
            <View />
          </Boundary>
        ))}
      </div>
    ))
  },
}
