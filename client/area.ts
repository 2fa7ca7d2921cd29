/** An area is what one part of the product adds to the host's page. */
import type { Part } from '../plugin/config/index.ts'
import type { Page } from './host/page.tsx'

export interface Area {
  /** The part that switches it on and off. With none, it is always mounted. */
  part?: Part
  /** Style sheets, whose classes all start with `sb-`. */
  styles?: string[]
  /** What it registers through `page` is undone on unload. */
  mount(page: Page): void
}
