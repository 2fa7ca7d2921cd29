/**
 * Finds `kbquery` code blocks in the transcript and makes a place for a panel after each.
 *
 * The host has no slot for a code block, so this watches its markup. On a host whose markup differs, nothing is found,
 * and the fence shows as code.
 */
import { guarded } from '../host/guard.tsx'
import { CODE_BLOCK, type Disposer, emptyCodeBlocks, readCodeBlock } from '../host/probes.ts'

/** What the model asked for. */
export interface PanelRequest {
  q?: string
  placeholder?: string
}

export interface Fence {
  /** Unique in the page. */
  id: number
  source: string
  /** An element of ours, right after the code block, which the style sheet hides. */
  seat: HTMLElement
}

/** Takes what it can from a fence. Text that is not JSON at all is taken for a query. */
export function parseFence(source: string): PanelRequest {
  try {
    const value: unknown = JSON.parse(source)
    if (typeof value !== 'object') return { q: String(value) }
    const { q, query, placeholder } = (value ?? {}) as Record<string, unknown>
    const text = (field: unknown): string | undefined => (typeof field === 'string' ? field : undefined)
    return { q: text(q) ?? text(query), placeholder: text(placeholder) }
  } catch {
    return /[{}[\]\n]/.test(source.trim()) ? {} : { q: source.trim() }
  }
}

/** Calls `onChange` with the page's fences whenever they change. */
export function watchFences(onChange: (fences: Fence[]) => void): Disposer {
  const blocks = document.getElementsByClassName(CODE_BLOCK)
  const fences = new Map<Element, Fence>()
  let nextId = 0
  let frame = 0

  function scan(): void {
    frame = 0
    const found = new Map<Element, string>()
    for (const block of blocks) {
      const code = readCodeBlock(block, 'kbquery')
      if (code !== undefined) found.set(block, code)
    }
    for (const block of emptyCodeBlocks('kbquery')) found.set(block, '')
    let changed = false
    for (const [block, { source, seat }] of fences) {
      if (found.get(block) === source) continue
      seat.remove()
      changed = fences.delete(block)
    }
    for (const [block, source] of found) {
      const fence = fences.get(block) ?? { id: nextId++, source, seat: document.createElement('div') }
      fence.seat.className = 'sb-panel-seat'
      if (block.nextSibling !== fence.seat) block.after(fence.seat)
      changed ||= !fences.has(block)
      fences.set(block, fence)
    }
    if (changed) onChange([...fences.values()])
  }

  // At most one scan a frame, however fast an answer streams.
  const schedule = (): void => void (frame ||= requestAnimationFrame(() => guarded('cannot show a panel', scan)))
  const observer = new MutationObserver(schedule)
  observer.observe(document.body, { childList: true, characterData: true, subtree: true })
  schedule()
  return () => {
    observer.disconnect()
    cancelAnimationFrame(frame)
    for (const { seat } of fences.values()) seat.remove()
  }
}
