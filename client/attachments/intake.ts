/** Takes dropped and pasted files before the host does, which would turn away all but small images. */
import { useEffect, useRef, useState } from 'react'
import { composerBox } from '../host/probes.ts'
import { currentStrings } from '../strings.ts'
import { draftForFiles, hasOnlyFiles, pasteInline, type RailProps, undoPaste } from './draft.ts'
import type { Rail } from './rail.ts'
import { STRINGS } from './strings.ts'

/** A paste with more characters or lines than this would bury the message, so it becomes a file. */
const LONG_PASTE = { characters: 12_000, lines: 300 }

type Listeners = { [Name in keyof WindowEventMap]?: (event: WindowEventMap[Name]) => void }

/** Listens ahead of every listener of the host, until the returned function is called. */
function listenFirst(listeners: Listeners): () => void {
  const removed = new AbortController()
  for (const [name, listener] of Object.entries(listeners)) {
    window.addEventListener(name, listener as EventListener, { capture: true, signal: removed.signal })
  }
  return () => removed.abort()
}

function claim(event: Event): void {
  event.preventDefault()
  event.stopPropagation()
}

function addTransfer(rail: Rail, transfer: DataTransfer): void {
  const entries = Array.from(transfer.items, (item) => item.webkitGetAsEntry())
  const folders = entries.flatMap((entry) => (entry?.isDirectory ? [entry.name] : []))
  void rail.add([...transfer.files].filter(({ name }) => !folders.includes(name)))
  if (folders.length > 0) rail.tell(currentStrings(STRINGS).folders(folders))
  composerBox()?.focus()
}

/** Sends files that are dropped anywhere on the page to `rail`, and says whether some hover over it now. */
export function useDrop(rail: Rail): boolean {
  const [hovering, setHovering] = useState(false)
  useEffect(() => {
    // Moving between elements enters the new one before it leaves the old, so only leaving the last one ends a drag.
    let entered: EventTarget | null = null
    let cancelled = false
    const hover = (target: EventTarget | null): void => setHovering((entered = target) !== null)
    const withFiles = (handle: (event: DragEvent, transfer: DataTransfer) => void) => (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes('Files')) return
      claim(event)
      handle(event, event.dataTransfer)
    }
    return listenFirst({
      dragenter: withFiles(({ target }) => {
        cancelled = false
        hover(target)
      }),
      dragover: withFiles((_, transfer) => (transfer.dropEffect = cancelled ? 'none' : 'copy')),
      dragleave: withFiles(({ target }) => target === entered && hover(null)),
      drop: withFiles((_, transfer) => {
        if (!cancelled) addTransfer(rail, transfer)
        cancelled = false
        hover(null)
      }),
      dragend: () => hover(null),
      // No pointer event comes during a drag, so this ends one whose last element was removed under it.
      pointerdown: () => entered && hover(null),
      keydown(event) {
        if (event.key !== 'Escape' || !entered) return
        claim(event)
        cancelled = true
        hover(null)
      },
    })
  }, [rail])
  return hovering
}

function isLong(text: string): boolean {
  return text.length > LONG_PASTE.characters || text.split('\n').length > LONG_PASTE.lines
}

function pastedFile(text: string): File {
  const time = new Date().toTimeString().slice(0, 8).replaceAll(':', '')
  return new File([text], `pasted-${time}.txt`, { type: 'text/plain' })
}

/** Handles what is pasted into the composer, undoing a long paste, and Enter with files but no text. */
export function useComposerKeys(props: RailProps): void {
  const latest = useRef(props)
  useEffect(() => void (latest.current = props))
  const { rail } = props

  useEffect(() => {
    /** The file that the last long paste became, for as long as nothing else is typed. */
    let undoable: File | undefined

    async function attachText(text: string, box: HTMLTextAreaElement): Promise<void> {
      const paste = { text, at: box.selectionStart }
      undoable = pastedFile(text)
      if (!(await rail.add([undoable], paste)) && latest.current.rail === rail) pasteInline(latest.current, paste)
    }

    return listenFirst({
      paste(event) {
        const [box, clipboard] = [composerBox(), event.clipboardData]
        const isElsewhere =
          event.target instanceof Element && event.target.matches('input, textarea, [contenteditable]')
        if (!box || !clipboard || (event.target !== box && isElsewhere)) return
        const text = clipboard.getData('text/plain')
        // Word and Excel put a picture of what was copied beside its text.
        const isRichText = text !== '' && clipboard.types.includes('text/html')
        if (clipboard.files.length > 0 && !isRichText) {
          claim(event)
          addTransfer(rail, clipboard)
        } else if (event.target === box && isLong(text)) {
          claim(event)
          void attachText(text, box)
        } else if (clipboard.files.length > 0) event.stopPropagation()
      },
      input: () => (undoable = undefined),
      keydown(event) {
        if (event.target !== composerBox() || event.isComposing || event.shiftKey) return
        const withCommand = event.ctrlKey || event.metaKey
        // The host's own handler runs next, and sends the draft in the way that the user prefers.
        if (event.key === 'Enter' && !withCommand && !event.repeat && hasOnlyFiles(latest.current)) {
          draftForFiles(latest.current)
        }
        const chip = undoable && rail.get().chips.find(({ file }) => file === undoable)
        if (event.key === 'z' && withCommand && chip) {
          claim(event)
          undoPaste(latest.current, chip)
        }
      },
    })
  }, [rail])
}
