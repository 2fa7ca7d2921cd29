/** Names the sun, the topics and the planets, as many as fit without touching. */
import type { GalaxyNode } from '#native'
import type { Easel } from './paint.ts'
import { hueOf } from './palette.ts'
import { type Box, boxAround, overlap, type Point } from './scene.ts'

const MOST_TITLES = 160
/** With no more planets lit than this, their titles show at any distance. */
const FEW_PLANETS = 40
/** Otherwise a planet's title shows from this radius, in pixels. */
const TITLED_RADIUS = 7
/** In widths of a Latin letter. */
const LONGEST_LABEL = 30

interface Lettering {
  size: number
  weight: number
  colour: string
  /** Whether it lies on a plate, and not only in a halo. */
  plate?: boolean
}

function shorten(text: string): string {
  let width = 0
  let kept = ''
  for (const character of text) {
    width += character > '\u2e7f' ? 2 : 1
    if (width > LONGEST_LABEL) return `${kept.trimEnd()}…`
    kept += character
  }
  return kept
}

/** `lit` are the planets that are neither hidden nor dim. */
export function paintLabels(easel: Easel, lit: GalaxyNode[]): void {
  const { context, scene, palette, project, planet, shows } = easel
  const family = getComputedStyle(context.canvas).fontFamily
  const taken: Box[] = []
  Object.assign(context, { globalAlpha: 1, textAlign: 'center', textBaseline: 'middle', lineJoin: 'round' })
  Object.assign(context, { lineWidth: 3, strokeStyle: palette.halo })

  /** Writes at the first of `spots` that is free. */
  function write(text: string, spots: Point[], { size, weight, colour, plate }: Lettering): void {
    context.font = `${weight} ${size}px ${family}`
    const [across, down] = [context.measureText(text).width / 2 + 5, size / 2 + 3]
    for (const { x, y } of spots) {
      const box = { left: x - across, top: y - down, right: x + across, bottom: y + down }
      if (taken.some((other) => overlap(box, other))) continue
      taken.push(box)
      if (plate) {
        context.fillStyle = palette.halo
        context.beginPath()
        context.roundRect(box.left - 2, box.top - 1, 2 * across + 4, 2 * down + 1, down)
        context.fill()
      } else context.strokeText(text, x, y)
      context.fillStyle = colour
      return context.fillText(text, x, y)
    }
  }

  function writeTitle(node: GalaxyNode): void {
    const { x, y, radius } = planet(node)
    const focused = node === scene.focus
    const spots = [1, -1].map((side) => ({ x, y: y + side * (radius + (focused ? 18 : 11)) }))
    write(shorten(node.title), spots, { size: focused ? 14 : 12, weight: focused ? 600 : 400, colour: palette.text })
  }

  function writeTopics(): void {
    const present = new Set(lit.map(({ cluster }) => cluster))
    for (const [index, cluster] of scene.galaxy.clusters.entries()) {
      const { x, y, radius } = project(cluster)
      if (!present.has(index) || radius < 18 || !shows({ x, y, radius })) continue
      // From afar a name lies across its cluster. Close up it moves off the planets.
      const heights = easel.scale < 0.8 ? [0, -0.5, 0.5].map((share) => share * radius) : [-radius - 14, radius + 24]
      const size = Math.round(Math.min(15, 10.2 + radius / 28))
      const label = shorten(radius < 36 ? (cluster.keywords[0] ?? '') : cluster.label)
      const spots = heights.map((height) => ({ x, y: y + height }))
      write(label, spots, { size, weight: 600, colour: palette.topic(hueOf(index)), plate: true })
    }
  }

  const sun = project({ x: 0, y: 0, radius: scene.galaxy.sunRadius })
  taken.push(boxAround([sun]))
  if (scene.focus && lit.includes(scene.focus)) writeTitle(scene.focus)
  write(scene.sunName, [{ x: sun.x, y: sun.y + sun.radius * 1.15 + 14 }], {
    size: 13,
    weight: 600,
    colour: palette.focus,
  })
  if (!scene.focus) writeTopics()

  const least = lit.length <= FEW_PLANETS ? 0 : TITLED_RADIUS
  const titled = lit.filter((node) => node !== scene.focus && planet(node).radius >= least && shows(planet(node)))
  // Among many planets a title may cover a small one, or hardly any would fit.
  for (const node of titled) taken.push(boxAround([planet(node)]))
  for (const node of titled.sort((a, b) => b.radius - a.radius).slice(0, MOST_TITLES)) writeTitle(node)
}
