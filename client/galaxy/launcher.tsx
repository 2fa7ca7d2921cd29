/** The floating button that opens the galaxy. */
import { type KeyboardEvent, type PointerEvent, type ReactNode, useEffect, useRef, useState } from 'react'
import { Boundary } from '../host/guard.tsx'
import { useSessionId } from '../host/page.tsx'
import { useStrings } from '../strings.ts'
import { ARROWS } from './camera.ts'
import { clearPlace, insideWindow, type Place, rememberedPlace, rememberPlace, SIZE } from './place.ts'
import { STRINGS } from './strings.ts'
import { GalaxyView } from './view.tsx'

/** A press that moves further than this many pixels is a drag, not a click. */
const DRAG_DISTANCE = 5
/** How long the host's panels take to slide, in milliseconds. */
const HOST_SETTLES_MS = 400

export function Launcher(): ReactNode {
  const t = useStrings(STRINGS)
  const sessionId = useSessionId()
  const [open, setOpen] = useState(false)
  const [chosen, setChosen] = useState(rememberedPlace)
  const [place, setPlace] = useState(() => insideWindow(chosen))
  const press = useRef<{ x: number; y: number; from: Place; dragged: boolean }>()

  // The host's controls move when the window is resized, the session changes, or a click opens a panel.
  useEffect(() => {
    if (open) return
    let timer: ReturnType<typeof setTimeout>
    const giveWay = (): void => {
      clearTimeout(timer)
      timer = setTimeout(() => press.current || setPlace(clearPlace(chosen)), HOST_SETTLES_MS)
    }
    const events = ['resize', 'click']
    for (const event of events) addEventListener(event, giveWay)
    giveWay()
    return () => {
      clearTimeout(timer)
      for (const event of events) removeEventListener(event, giveWay)
    }
  }, [chosen, sessionId, open])

  function choose(wanted: Place): void {
    const clear = clearPlace(wanted)
    rememberPlace(clear)
    setChosen(clear)
    setPlace(clear)
  }

  function onPointerDown(event: PointerEvent): void {
    if (event.button !== 0) return
    event.currentTarget.setPointerCapture(event.pointerId)
    press.current = { x: event.clientX, y: event.clientY, from: place, dragged: false }
  }

  function onPointerMove({ clientX, clientY }: PointerEvent): void {
    if (!press.current) return
    const { x, y, from } = press.current
    press.current.dragged ||= Math.hypot(clientX - x, clientY - y) > DRAG_DISTANCE
    if (press.current.dragged) setPlace(insideWindow({ top: from.top + clientY - y, right: from.right - clientX + x }))
  }

  function onRelease(): void {
    const released = press.current
    if (released?.dragged) choose(place)
    // The click that follows has to know of the drag.
    setTimeout(() => press.current === released && (press.current = undefined))
  }

  function onKeyDown(event: KeyboardEvent): void {
    const arrow = ARROWS[event.key]
    if (!arrow) return
    event.preventDefault()
    choose({ top: place.top + arrow.y * SIZE, right: place.right - arrow.x * SIZE })
  }

  return (
    <>
      <button
        type="button"
        className="sb-launcher"
        style={{ ...place, width: SIZE, height: SIZE }}
        aria-label={t.galaxy}
        aria-haspopup="dialog"
        title={t.galaxy}
        onPointerDown={onPointerDown}
        onPointerMove={onPointerMove}
        onLostPointerCapture={onRelease}
        onKeyDown={onKeyDown}
        onClick={() => press.current?.dragged || setOpen(true)}
      >
        🌌
      </button>
      {open && (
        <Boundary>
          <GalaxyView onClose={() => setOpen(false)} />
        </Boundary>
      )}
    </>
  )
}
