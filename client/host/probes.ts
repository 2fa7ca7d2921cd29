/** Everything that some hosts' pages lack, or that moved between versions. No other module asks what the page has. */
import type { ComponentType } from 'react'

export type Disposer = () => void

/** How an entry is placed in a slot: lists take `id`, and keyed slots take `key`. */
export interface SlotOptions {
  id?: string
  key?: string
  order?: number
  priority?: number
  label?(): string
}

/** The parts of the host's client that hold in every supported version. */
export interface ClientContext {
  slots: {
    inject(name: string, register: () => Disposer): Disposer
    register(options: SlotOptions & { name: string }, component: ComponentType<never>): Disposer
  }
  get(service: string): unknown
  inject(services: string[], work: (scope: ClientContext) => void): unknown
  effect(start: () => Disposer): unknown
}

/** A value that changes, in the shape that `useSyncExternalStore` takes. */
export interface Watched<Value> {
  get(this: void): Value
  subscribe(this: void, onChange: () => void): Disposer
}

function watchAttribute<Value>(element: () => Element, name: string, get: () => Value): Watched<Value> {
  return {
    get,
    subscribe(onChange) {
      const observer = new MutationObserver(onChange)
      observer.observe(element(), { attributeFilter: [name] })
      return () => observer.disconnect()
    },
  }
}

export type Locale = 'zh' | 'en'

/** The host's language, which it keeps in `<html lang>`. */
export const hostLocale = watchAttribute<Locale>(
  () => document.documentElement,
  'lang',
  () => (/^zh\b/i.test(document.documentElement.lang || navigator.language) ? 'zh' : 'en'),
)

/** Whether the host's theme is dark. */
export const darkTheme = watchAttribute(
  () => document.body,
  'data-ds-dark-theme',
  () => document.body.hasAttribute('data-ds-dark-theme'),
)

interface Sessions {
  list?: { getSnapshot?(): { current?: string }; subscribe?(onChange: () => void): Disposer }
}

/** The id of the session on screen. There is none before a workspace is chosen. */
export function currentSession(context: ClientContext): Watched<string | undefined> {
  const list = (): Sessions['list'] => (context.get('sessions') as Sessions | undefined)?.list
  return {
    get: () => list()?.getSnapshot?.().current,
    subscribe: (onChange) => list()?.subscribe?.(onChange) ?? (() => {}),
  }
}

/** The registry of transcript rows. */
export interface NodeRegistry {
  register(definition: object): Disposer
}

/** Runs `work` for as long as the host has that registry, which moved in 0.1.2. */
export function withNodeRegistry(
  context: ClientContext,
  work: (registry: NodeRegistry, scope: ClientContext) => void,
): void {
  let taken = false
  for (const service of ['conversationEvents', 'uiConversation']) {
    context.inject([service], (scope) => {
      const found = scope.get(service) as { events?: NodeRegistry } & Partial<NodeRegistry>
      const registry = found.events?.register ? found.events : found
      if (taken || !registry.register) return
      taken = true
      scope.effect(() => () => (taken = false))
      work(registry as NodeRegistry, scope)
    })
  }
}
