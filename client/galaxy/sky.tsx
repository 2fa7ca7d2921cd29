/** The map itself, and what the pointer and the keyboard do on it. */
import {
  type CSSProperties,
  type KeyboardEvent,
  type MouseEvent,
  type ReactNode,
  type RefObject,
  useEffect,
  useRef,
  useState,
} from 'react'
import type { GalaxyNode } from '#native'
import { KindBadge } from '../reader/kinds.tsx'
import { useStrings } from '../strings.ts'
import type { Circle, Scene } from './scene.ts'
import { Stage } from './stage.ts'
import { STRINGS } from './strings.ts'

/** Where the camera is sent: to some planets, or with none, to the whole map. Each new object is a new flight. */
export interface Destination {
  circles?: readonly Circle[]
}

interface SkyProps {
  /** Receives the element that takes the keys. */
  surface: RefObject<HTMLDivElement>
  scene?: Scene
  destination?: Destination
  onPick(node: GalaxyNode | undefined): void
  /** Must keep its identity between renders. */
  onReset(): void
}

export function Keywords({ words }: { words: string[] }): ReactNode {
  return (
    <div className="sb-keywords">
      {words.map((word) => (
        <span key={word}>{word}</span>
      ))}
    </div>
  )
}

/** A ring around a planet at a circle of the screen, and a card on whichever side has more room. */
function Hover({ node, at: { x, y, radius } }: { node: GalaxyNode; at: Circle }): ReactNode {
  const gap = radius + 14
  const side: CSSProperties = {
    ...(x < innerWidth * 0.6 ? { left: x + gap } : { right: innerWidth - x + gap }),
    ...(y < innerHeight * 0.7 ? { top: y - 16 } : { bottom: innerHeight - y - 16 }),
  }
  return (
    <>
      <div className="sb-hover-ring" style={{ left: x, top: y, padding: radius + 4 }} />
      <div className="sb-hover-card sb-frosted" role="tooltip" style={side}>
        <KindBadge kind={node.kind} />
        <strong>{node.title}</strong>
        <Keywords words={node.keywords} />
      </div>
    </>
  )
}

export function Sky({ surface, scene, destination, onPick, onReset }: SkyProps): ReactNode {
  const t = useStrings(STRINGS)
  const canvas = useRef<HTMLCanvasElement>(null)
  const stage = useRef<Stage>()
  const [hover, setHover] = useState<{ node: GalaxyNode; at: Circle }>()

  useEffect(() => {
    if (!surface.current || !canvas.current) return
    const made = new Stage(surface.current, canvas.current, { onMove: () => setHover(undefined), onReset })
    stage.current = made
    return () => made.dispose()
  }, [surface, onReset])
  useEffect(() => scene && stage.current?.show(scene), [scene])
  useEffect(() => destination && stage.current?.frame(destination.circles), [destination])

  const planetUnder = (event: MouseEvent): GalaxyNode | undefined =>
    stage.current?.planetAt({ x: event.clientX, y: event.clientY })

  function onPointerMove(event: MouseEvent): void {
    const node = event.buttons === 0 ? planetUnder(event) : undefined
    if (node !== hover?.node) setHover(node && stage.current && { node, at: stage.current.placeOf(node) })
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return
    if (event.key === '0') onReset()
    else if (stage.current?.camera.press(event.key)) event.preventDefault()
  }

  return (
    <>
      <div
        ref={surface}
        className="sb-sky"
        role="application"
        aria-label={t.map}
        tabIndex={0}
        data-pointing={hover && ''}
        onPointerMove={onPointerMove}
        onPointerLeave={() => setHover(undefined)}
        onClick={(event) => event.detail < 2 && onPick(planetUnder(event))}
        onKeyDown={onKeyDown}
      >
        <canvas ref={canvas} hidden={!scene} />
      </div>
      {hover && scene?.galaxy.nodes[hover.node.id] === hover.node && <Hover {...hover} />}
    </>
  )
}
