/** The galaxy: a full-screen map of the knowledge base. While it is closed, only its button exists. */
import type { Area } from '../area.ts'
import reader from '../reader/reader.css'
import styles from './galaxy.css'
import { Launcher } from './launcher.tsx'

export const galaxy: Area = {
  part: 'knowledge',
  styles: [reader, styles],
  mount: (page) => page.slot('shell.overlay', { id: 'sourcebook-galaxy' }, Launcher),
}
