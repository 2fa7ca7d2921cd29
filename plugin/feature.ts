/** A feature is what one area of the product adds: tools, guidance, routes and hooks. */
import type { Book } from './book.ts'
import type { Part } from './config/index.ts'
import type { HostContext } from './host/types.ts'
import type { Route } from './http/route.ts'
import type { Tool } from './tool.ts'

export interface Feature {
  /** The part that switches it on and off. */
  part: Part
  tools?: Tool[]
  /** Fixed guidance for the system prompt. The host fails a turn whose prompt holds `{{`. */
  prompt?: string
  routes?: Route[]
  /** Hooks into a running host. What it registers through `host` is undone on unload. */
  mount?(host: HostContext, book: Book): void
}
