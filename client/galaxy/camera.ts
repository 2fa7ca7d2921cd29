/** Pans and zooms, by mouse, touch, keyboard or flight. */
import { select, type Selection } from 'd3-selection'
import { type D3ZoomEvent, zoom, zoomIdentity, ZoomTransform, zoomTransform } from 'd3-zoom'
import type { Box, Point } from './scene.ts'

/** The direction of each arrow key. */
export const ARROWS: Record<string, Point | undefined> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
}

const ZOOM_KEYS: Record<string, number | undefined> = { '+': 1.4, '=': 1.4, '-': 1 / 1.4 }
const KEY_STEP_PIXELS = 80
const FLIGHT_MS = 480
const CLOSEST_SCALE = 8

/** The view that centres `box` of the map in `area` of the screen, no closer than `closest`. */
export function framing(box: Box, area: Box, closest: number): ZoomTransform {
  const across = (area.right - area.left) / (box.right - box.left)
  const down = (area.bottom - area.top) / (box.bottom - box.top)
  return zoomIdentity
    .translate((area.left + area.right) / 2, (area.top + area.bottom) / 2)
    .scale(Math.max(0.01, Math.min(across, down, closest)))
    .translate(-(box.left + box.right) / 2, -(box.top + box.bottom) / 2)
}

export class Camera {
  readonly #element: HTMLElement
  readonly #surface: Selection<HTMLElement, unknown, null, undefined>
  readonly #zoom = zoom<HTMLElement, unknown>().clickDistance(4)
  #flight = 0

  /** `onReset` is called on a double click or a double tap. */
  constructor(element: HTMLElement, onMove: () => void, onReset: () => void) {
    this.#element = element
    this.#zoom.on('zoom', ({ sourceEvent }: D3ZoomEvent<HTMLElement, unknown>) => {
      if (sourceEvent) cancelAnimationFrame(this.#flight)
      onMove()
    })
    this.#surface = select(element).call(this.#zoom).on('dblclick.zoom', onReset)
  }

  /** From the map to the screen. */
  get view(): ZoomTransform {
    return zoomTransform(this.#element)
  }

  /** Stops the user from zooming out further than `scale`. */
  limit(scale: number): void {
    this.#zoom.scaleExtent([scale, CLOSEST_SCALE])
  }

  jumpTo(view: ZoomTransform): void {
    cancelAnimationFrame(this.#flight)
    this.#zoom.transform(this.#surface, view)
  }

  /** Glides to `to`, unless the user asks for less motion. */
  flyTo(to: ZoomTransform): void {
    if (matchMedia('(prefers-reduced-motion: reduce)').matches) return this.jumpTo(to)
    const [from, start] = [this.view, performance.now()]
    const step = (): void => {
      const eased = 1 - (1 - Math.min(1, (performance.now() - start) / FLIGHT_MS)) ** 3
      const between = (part: 'k' | 'x' | 'y'): number => from[part] * (1 - eased) + to[part] * eased
      this.jumpTo(new ZoomTransform(between('k'), between('x'), between('y')))
      if (eased < 1) this.#flight = requestAnimationFrame(step)
    }
    step()
  }

  /** Pans or zooms for a key, and says whether it did. */
  press(key: string): boolean {
    const [arrow, factor] = [ARROWS[key], ZOOM_KEYS[key]]
    const step = -KEY_STEP_PIXELS / this.view.k
    if (arrow) this.jumpTo(this.view.translate(arrow.x * step, arrow.y * step))
    if (factor) this.#zoom.scaleBy(this.#surface, factor)
    return Boolean(arrow ?? factor)
  }

  dispose(): void {
    cancelAnimationFrame(this.#flight)
    this.#zoom.on('zoom', null)
    this.#surface.on('.zoom', null)
  }
}
