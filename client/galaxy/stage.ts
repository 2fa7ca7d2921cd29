/**
 * Keeps a canvas showing what the camera sees.
 *
 * The canvas is larger than the screen, and moves by a CSS transform, which costs the same for any number of planets.
 * It is painted again when movement pauses, or when it would show a bare edge or too much blur.
 */
import { zoomIdentity, type ZoomTransform } from 'd3-zoom'
import type { GalaxyNode } from '#native'
import { Camera, framing } from './camera.ts'
import { paint, planetIn } from './paint.ts'
import { type Box, boxAround, type Circle, extentOf, planetAt, type Point, type Scene } from './scene.ts'

/** How far the canvas reaches past each edge of the screen, as a share of the screen. */
const MARGIN = 0.3
const MOST_CANVAS_PIXELS = 16_000_000
/** The factor by which a painting may be stretched or shrunk. */
const MOST_STRETCH = 1.8
const PAUSE_MS = 120
/** A small planet is hit from this many pixels away. */
const REACH_PIXELS = 8
const CLOSEST_FRAMING = 2.4

/** Whole pixels, or the canvas would be resampled at rest. */
const marginOf = (length: number): number => Math.round((length * MARGIN) / 4) * 4

export class Stage {
  readonly camera: Camera
  readonly #element: HTMLElement
  readonly #canvas: HTMLCanvasElement
  readonly #resizing = new ResizeObserver(() => this.#repaint())
  #scene?: Scene
  /** The view and the screen size of the last painting, and the box of all that there was to paint. */
  #painted?: { view: ZoomTransform; width: number; height: number; extent: Box }
  #frame = 0
  #pause?: ReturnType<typeof setTimeout>

  /** `element` fills the screen and holds `canvas`. */
  constructor(element: HTMLElement, canvas: HTMLCanvasElement, events: { onMove(): void; onReset(): void }) {
    this.#element = element
    this.#canvas = canvas
    const onMove = (): void => {
      this.#follow()
      events.onMove()
    }
    this.camera = new Camera(element, onMove, events.onReset)
    this.#resizing.observe(element)
  }

  /** The first scene is shown whole. Later ones keep the view. */
  show(scene: Scene): void {
    const first = !this.#scene
    this.#scene = scene
    const whole = this.#framing(extentOf(scene.galaxy))
    this.camera.limit(whole.k / 2)
    if (first) this.camera.jumpTo(whole)
    this.#repaint()
  }

  /** Flies to where all of `circles` are in sight; without them, the whole map. */
  frame(circles?: readonly Circle[]): void {
    if (!this.#scene) return
    this.camera.flyTo(this.#framing(circles ? boxAround(circles) : extentOf(this.#scene.galaxy)))
  }

  /** The planet at a point of the screen. */
  planetAt({ x, y }: Point): GalaxyNode | undefined {
    const { view } = this.camera
    return this.#scene && planetAt(this.#scene, { x: view.invertX(x), y: view.invertY(y) }, view.k, REACH_PIXELS)
  }

  /** Where a planet is on the screen. */
  placeOf(node: GalaxyNode): Circle {
    return planetIn(this.camera.view, node)
  }

  dispose(): void {
    cancelAnimationFrame(this.#frame)
    clearTimeout(this.#pause)
    this.#resizing.disconnect()
    this.camera.dispose()
    // Frees the pixels now, and not at the next collection.
    this.#canvas.width = 0
  }

  /** The style sheet gives the element a padding wherever a bar or a panel covers it. */
  #framing(box: Box): ZoomTransform {
    const { clientWidth, clientHeight } = this.#element
    const style = getComputedStyle(this.#element)
    const area = {
      left: parseFloat(style.paddingLeft),
      top: parseFloat(style.paddingTop),
      right: clientWidth - parseFloat(style.paddingRight),
      bottom: clientHeight - parseFloat(style.paddingBottom),
    }
    return framing(box, area, CLOSEST_FRAMING)
  }

  #follow(): void {
    if (!this.#painted) return
    const { view: painted, width, height, extent } = this.#painted
    const { view } = this.camera
    const stretch = view.k / painted.k
    const left = view.applyX(painted.invertX(-marginOf(width)))
    const top = view.applyY(painted.invertY(-marginOf(height)))
    this.#canvas.style.transform = `translate(${left}px, ${top}px) scale(${stretch})`

    const covered = stretch * (1 + 2 * MARGIN)
    const bare =
      left > Math.max(0, view.applyX(extent.left)) ||
      top > Math.max(0, view.applyY(extent.top)) ||
      left + covered * width < Math.min(width, view.applyX(extent.right)) ||
      top + covered * height < Math.min(height, view.applyY(extent.bottom))
    clearTimeout(this.#pause)
    if (bare || stretch > MOST_STRETCH || stretch < 1 / MOST_STRETCH) this.#repaint()
    else if (view !== painted) this.#pause = setTimeout(() => this.#repaint(), PAUSE_MS)
  }

  #repaint(): void {
    cancelAnimationFrame(this.#frame)
    this.#frame = requestAnimationFrame(() => this.#paint())
  }

  #paint(): void {
    const canvas = this.#canvas
    const context = canvas.getContext('2d')
    const { clientWidth: width, clientHeight: height } = this.#element
    if (!context || !this.#scene || width === 0) return
    const [across, down] = [width * (1 + 2 * MARGIN), height * (1 + 2 * MARGIN)]
    const density = Math.min(devicePixelRatio, Math.sqrt(MOST_CANVAS_PIXELS / (across * down)))
    canvas.width = Math.round(across * density)
    canvas.height = Math.round(down * density)
    canvas.style.width = `${canvas.width / density}px`
    context.scale(density, density)

    const { view } = this.camera
    const onCanvas = zoomIdentity.translate(view.x + marginOf(width), view.y + marginOf(height)).scale(view.k)
    paint(context, this.#scene, onCanvas, across, down)
    this.#painted = { view, width, height, extent: extentOf(this.#scene.galaxy) }
    this.#follow()
  }
}
