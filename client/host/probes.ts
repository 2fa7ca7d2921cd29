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

/** The class of a code block in a message. */
export const CODE_BLOCK = 'md-code-block'

/** The code of such a block, if its banner names `language`. The banner is blank while the message streams. */
export function readCodeBlock(block: Element, language: string): string | undefined {
  const banner = block.firstElementChild
  const label = banner?.querySelector('[class*=infostring]') ?? banner?.firstElementChild?.firstElementChild
  if (label?.textContent.trim().toLowerCase() !== language) return undefined
  return block.querySelector('pre')?.textContent ?? ''
}

/** The host gives a fence with nothing in it no block and no banner, only a bare `<pre>`. */
export function emptyCodeBlocks(language: string): Element[] {
  const empty = Array.from(document.getElementsByClassName(`language-${language}`)).filter((code) => !code.textContent)
  return empty.flatMap((code) => code.closest('pre') ?? [])
}

/** One call of a tool, as far as a row's props tell it. */
export interface ToolCall {
  args: Record<string, unknown>
  /** The text that the model was shown. There is none while the call runs. */
  result?: string
  failed: boolean
  /** Opens the call in the host's trajectory view. */
  inspect?(this: void): void
}

interface ToolViewProps {
  block?: { argsRaw?: string; call?: { argsRaw?: string } | null; content?: unknown; isError?: boolean }
  inspect?: unknown
}

/** Reads the props of `tool.call.toolview`, which later hosts change. What is not found is left out. */
export function readToolCall({ block, inspect }: ToolViewProps): ToolCall {
  let args: unknown
  try {
    args = JSON.parse(block?.call?.argsRaw ?? block?.argsRaw ?? '')
  } catch {
    // The model is still writing them, or wrote them wrongly.
  }
  const blocks = Array.isArray(block?.content) ? (block.content as { text?: string }[]) : undefined
  return {
    args: Object(args) as Record<string, unknown>,
    result: block ? blocks?.map(({ text }) => text ?? '').join('\n') : '',
    failed: block?.isError === true,
    inspect: typeof inspect === 'function' ? () => void inspect() : undefined,
  }
}

/** What the host hands an entry of the composer's slots. Later hosts may lack any of it. */
export interface ComposerProps {
  sessionId?: string
  session?: { running?: boolean; queue?: readonly unknown[]; nodes?: readonly unknown[] }
  input?: { draft?: string }
  inputActions?: { setDraft(text: string): void; submit(): void }
}

/** The composer's text box. */
export function composerBox(): HTMLTextAreaElement | null {
  return (
    document.querySelector<HTMLTextAreaElement>('[data-composer-card] textarea') ?? document.querySelector('textarea')
  )
}
