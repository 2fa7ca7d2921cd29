/** The host's page, as an area sees it. Nothing registered here can throw into the host. */
import { type ComponentType, createContext, type ReactNode, useContext, useSyncExternalStore } from 'react'
import type { Status } from '../../plugin/http/server.ts'
import { Boundary, guarded } from './guard.tsx'
import {
  type ClientContext,
  currentSession,
  type Disposer,
  type SlotOptions,
  type Watched,
  withNodeRegistry,
} from './probes.ts'

/** One event of a session's log. */
export interface SessionEvent {
  type: string
  seq: number
  data: unknown
}

/** A transcript row that stands for one logged event. */
export interface TranscriptRow<Data> {
  /** Unique among all plugins. */
  kind: string
  /** The row's data, or nothing if this event has no row. */
  read(event: SessionEvent): Data | undefined
  /** Where it sits relative to the event's own row: -0.5 is just above, and 0.01 just below. */
  offset: number
  View: ComponentType<{ data: Data; sessionId?: string }>
}

interface NodeContext<Data> {
  key: string
  id: string
  state?: { seq: number; data?: Data }
  start?: { location: unknown }
}

const PageContext = createContext<Page | undefined>(undefined)

export class Page {
  /** Which parts are on. */
  readonly status: Status
  /** The id of the session on screen. */
  readonly session: Watched<string | undefined>
  readonly #context: ClientContext

  constructor(context: ClientContext, status: Status) {
    this.#context = context
    this.status = status
    this.session = currentSession(context)
  }

  /** Runs `start` now, and what it returns on unload. */
  effect(start: () => Disposer): void {
    this.#context.effect(start)
  }

  /** Adds style sheets to the document. */
  addStyles(sheets: Iterable<string>): void {
    this.effect(() => {
      const style = document.head.appendChild(document.createElement('style'))
      style.textContent = [...sheets].join('\n')
      return () => style.remove()
    })
  }

  /** Shows `View` in one of the host's slots, whenever the host has that slot. It gets the slot's props. */
  slot<Props extends object>(name: string, options: SlotOptions, View: ComponentType<Props>): void {
    const Entry = (props: Props): ReactNode => (
      <PageContext.Provider value={this}>
        <Boundary>
          <View {...props} />
        </Boundary>
      </PageContext.Provider>
    )
    const { slots } = this.#context
    slots.inject(
      name,
      () => guarded(`cannot use ${name}`, () => slots.register({ ...options, name }, Entry)) ?? (() => {}),
    )
  }

  /** Adds a row to the transcript, on hosts that allow it. */
  row<Data>({ kind, read, offset, View }: TranscriptRow<Data>): void {
    const dataOf = (event: SessionEvent): Data | undefined => guarded(`cannot read ${event.type}`, () => read(event))
    this.node({
      kind,
      target: 'chat',
      match: (event: SessionEvent) => (dataOf(event) === undefined ? null : { id: String(event.seq), role: 'start' }),
      start: (_: unknown, { event }: { event: SessionEvent }) => ({ seq: event.seq, data: dataOf(event) }),
      update: ({ state }: NodeContext<Data>) => state,
      buildViewNode: ({ key, id, state, start }: NodeContext<Data>) => {
        if (!state) return null
        const place = { target: 'chat', anchorSeq: state.seq + offset, location: start?.location }
        return { key, kind, id, ...place, visibility: 'visible', data: state.data }
      },
    })
    this.slot('conversation.chat.node', { key: kind }, (props: { node?: { data?: Data }; sessionId?: string }) => {
      const sessionId = useSessionId()
      const data = props.node?.data
      return data === undefined ? null : <View data={data} sessionId={props.sessionId ?? sessionId} />
    })
  }

  /** Registers a conversation node in the host's own terms, for a row that follows several events. */
  node(definition: object): void {
    withNodeRegistry(this.#context, (registry, scope) => {
      guarded('cannot add a transcript row', () => scope.effect(() => registry.register(definition)))
    })
  }
}

/** The page, inside anything that `Page.slot` shows. */
export function usePage(): Page {
  const page = useContext(PageContext)
  if (!page) throw new Error('usePage is called outside a slot')
  return page
}

/** Renders again when a watched value changes. */
export function useWatched<Value>({ subscribe, get }: Watched<Value>): Value {
  return useSyncExternalStore(subscribe, get)
}

/** The id of the session on screen. */
export function useSessionId(): string | undefined {
  return useWatched(usePage().session)
}
