/** Names the sun, the topics and the planets, as many as fit without touching. */
import type { GalaxyNode } from '#native'
import type { Easel } from './paint.ts'
import { hueOf } from './palette.ts'
import { type Box, boxAround, overlap, type Point } from './scene.ts'

const MOST_TITLES = 160
/** With no more planets lit than this, their titles show at any distance. */
const FEW_PLANETS = 40
/** Otherwise a planet's title shows from this radius, in pixels. */
const TITLED_RADIUS = 11
/** In widths of a Latin letter. */
const LONGEST_LABEL = 30

interface Lettering {
  size: number
  weight: number
  colour: string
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
  const { context, scene, palette, project, shows } = easel
  const family = getComputedStyle(context.canvas).fontFamily
  const taken: Box[] = []
  Object.assign(context, { globalAlpha: 1, textAlign: 'center', textBaseline: 'middle', lineJoin: 'round' })
  Object.assign(context, { lineWidth: 3.5, strokeStyle: palette.halo })

  /** Writes at the first of `spots` that is free. */
  function write(text: string, spots: Point[], { size, weight, colour }: Lettering): void {
    context.font = `${weight} ${size}px ${family}`
    const [across, down] = [context.measureText(text).width / 2 + 5, size / 2 + 3]
    for (const { x, y } of spots) {
      const box = { left: x - across, top: y - down, right: x + across, bottom: y + down }
      if (taken.some((other) => overlap(box, other))) continue
      taken.push(box)
      context.fillStyle = colour
      context.strokeText(text, x, y)
      return context.fillText(text, x, y)
    }
  }

  function writeTitle(node: GalaxyNode): void {
    const { x, y, radius } = project(node)
    const focused = node === scene.focus
    const spots = [1, -1].map((side) => ({ x, y: y + side * (radius + (focused ? 18 : 12)) }))
    write(shorten(node.title), spots, { size: focused ? 14 : 12, weight: focused ? 600 : 400, colour: palette.text })
  }

  function writeTopics(): void {
    const present = new Set(lit.map(({ cluster }) => cluster))
    for (const [index, cluster] of scene.galaxy.clusters.entries()) {
      const { x, y, radius } = project(cluster)
      if (!present.has(index) || radius < 13 || !shows({ x, y, radius })) continue
      // From afar a name lies across its cluster. Close up it moves off the planets.
      const heights = easel.scale < 0.8 ? [0, -0.5, 0.5].map((share) => share * radius) : [-radius - 26, radius + 34]
      const size = Math.round(Math.min(17, 10 + radius / 20))
      const label = shorten(radius < 30 ? (cluster.keywords[0] ?? '') : cluster.label)
      const spots = heights.map((height) => ({ x, y: y + height }))
      write(label, spots, { size, weight: 600, colour: palette.topic(hueOf(index)) })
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
  const titled = lit.filter(
    (node) => node !== scene.focus && node.radius * easel.scale >= least && shows(project(node)),
  )
  for (const node of titled) taken.push(boxAround([project(node)]))
  for (const node of titled.sort((a, b) => b.radius - a.radius).slice(0, MOST_TITLES)) writeTitle(node)
}
