/** Draws the map on a canvas. Everything is placed in the canvas's CSS pixels, so that lines and text stay sharp. */
import type { ZoomTransform } from 'd3-zoom'
import type { GalaxyEdge, GalaxyNode } from '#native'
import { paintLabels } from './labels.ts'
import { hueOf, type Palette, paletteOf } from './palette.ts'
import { type Circle, drawnRadius, extentOf, type Scene } from './scene.ts'

/** One painting in progress. */
export interface Easel {
  context: CanvasRenderingContext2D
  scene: Scene
  palette: Palette
  /** Pixels per unit of the map. */
  scale: number
  /** Where a circle of the map lies on the canvas. */
  project(circle: Circle): Circle
  planet(node: GalaxyNode): Circle
  /** Whether a projected circle is on the canvas. */
  shows(circle: Circle): boolean
}

const TURN = 2 * Math.PI
const DIM = 0.14
/** Planets with a smaller radius than this, in pixels, are dots and not spheres. */
const SPHERE_RADIUS = 3.2

function fillCircle({ context }: Easel, { x, y, radius }: Circle, style: string | CanvasGradient): void {
  context.fillStyle = style
  context.beginPath()
  context.arc(x, y, radius, 0, TURN)
  context.fill()
}

function fillGlow(easel: Easel, circle: Circle, stops: [offset: number, colour: string][]): void {
  if (!easel.shows(circle)) return
  const gradient = easel.context.createRadialGradient(circle.x, circle.y, 0, circle.x, circle.y, circle.radius)
  for (const [offset, colour] of stops) gradient.addColorStop(offset, colour)
  fillCircle(easel, circle, gradient)
}

const grown = (circle: Circle, factor: number): Circle => ({ ...circle, radius: circle.radius * factor })

function paintOrbits({ context, scene: { galaxy }, palette, project }: Easel): void {
  const { top, bottom } = extentOf(galaxy)
  const outermost = Math.max(-top, bottom, galaxy.sunRadius * 7)
  context.strokeStyle = palette.orbit
  context.lineWidth = 1
  for (const share of [0.22, 0.4, 0.6, 0.82, 1.06]) {
    const { x, y, radius } = project({ x: 0, y: 0, radius: outermost * share })
    context.beginPath()
    context.ellipse(x, y, radius * galaxy.aspect, radius, 0, 0, TURN)
    context.stroke()
  }
}

function paintClouds(easel: Easel, litClusters: ReadonlySet<number | undefined>): void {
  const { context, scene, palette } = easel
  for (const [index, cluster] of scene.galaxy.clusters.entries()) {
    // Close up, a cloud would only tint the whole screen.
    context.globalAlpha = (litClusters.has(index) ? 1 : 0.25) * Math.min(1, 0.4 + 0.4 / easel.scale)
    const fade = [1, 0.8, 0.42, 0.12, 0].map((alpha, step): [number, string] => [
      step / 4,
      palette.cloud(hueOf(index), alpha),
    ])
    fillGlow(easel, grown(easel.project(cluster), 1.75), fade)
  }
}

function paintLink(easel: Easel, { weight, source, target }: GalaxyEdge): void {
  const { context, scene, palette, scale } = easel
  const [from, to] = [scene.galaxy.nodes[source], scene.galaxy.nodes[target]]
  if (!from || !to || scene.hidden.has(from.kind) || scene.hidden.has(to.kind)) return
  const [a, b] = [easel.project(from), easel.project(to)]
  const middle = { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2, radius: Math.hypot(a.x - b.x, a.y - b.y) / 2 }
  if (!easel.shows(middle)) return

  const inner = from.cluster === to.cluster
  const focused = from === scene.focus || to === scene.focus
  const dim = scene.lit && !focused && !(scene.lit.has(source) && scene.lit.has(target))
  const strength = Math.min(1, 0.2 + weight * 1.3)
  const alpha = focused
    ? 0.45 + 0.55 * strength
    : strength * (inner ? 0.7 : 0.26 / Math.max(1, scale)) * (dim ? DIM : 1)
  context.strokeStyle = focused ? palette.focus : palette.link(hueOf(from.cluster ?? 0))
  context.beginPath()
  context.moveTo(a.x, a.y)
  // A link between clusters bows, so that it is not taken for one within a cluster that it crosses.
  if (inner) context.lineTo(b.x, b.y)
  else context.quadraticCurveTo(middle.x + (a.y - b.y) * 0.16, middle.y + (b.x - a.x) * 0.16, b.x, b.y)
  const width = focused ? 1.6 : inner ? Math.min(1, 0.6 + scale * 0.5) : 0.7
  if (focused || (inner && !dim && scale > 0.7)) {
    context.globalAlpha = alpha * 0.16
    context.lineWidth = width * 4
    context.stroke()
  }
  context.globalAlpha = alpha
  context.lineWidth = width
  context.stroke()
}

function paintSun(easel: Easel): void {
  const sun = easel.project({ x: 0, y: 0, radius: easel.scene.galaxy.sunRadius })
  easel.context.globalAlpha = easel.scene.lit ? 0.6 : 1
  fillGlow(easel, grown(sun, 5.5), [
    [0.15, '#ffb347b3'],
    [0.26, '#ff9a3c4d'],
    [0.45, '#ff7a451c'],
    [0.7, '#ff6a5c08'],
    [1, '#ff6a5c00'],
  ])
  easel.context.globalCompositeOperation = 'source-over'
  easel.context.globalAlpha = 1
  fillGlow(easel, grown(sun, 1.12), [
    [0, '#fffef5'],
    [0.5, '#fff1b8'],
    [0.8, '#ffd166'],
    [0.89, '#ffb347'],
    [1, '#ffa23c00'],
  ])
}

function paintPlanet(easel: Easel, node: GalaxyNode): void {
  const { context, scene, palette } = easel
  const planet = easel.planet(node)
  if (!easel.shows(grown(planet, 2.4))) return
  const [day, body, night] = palette.planets[node.kind]
  const lit = scene.lit?.has(node.id)
  context.globalAlpha = lit === false ? DIM * 1.5 : 1
  // Clips and experiences are few among many documents, and would be lost without a glow.
  if (lit || (lit === undefined && (node.kind !== 'doc' || planet.radius > 6))) {
    fillGlow(easel, { ...planet, radius: planet.radius * 1.9 + 5 }, [
      [0.3, `${body}${scene.dark ? '73' : '4d'}`],
      [0.6, `${body}1c`],
      [1, `${body}00`],
    ])
  }
  if (planet.radius < SPHERE_RADIUS || lit === false) {
    return fillCircle(easel, { ...planet, radius: Math.max(planet.radius, lit || node.kind !== 'doc' ? 2.6 : 1) }, body)
  }
  const towardsSun = (planet.radius * 0.5) / Math.hypot(node.x, node.y)
  const [x, y] = [planet.x - node.x * towardsSun, planet.y - node.y * towardsSun]
  const shading = context.createRadialGradient(x, y, 0, x, y, planet.radius * 1.55)
  shading.addColorStop(0, day)
  shading.addColorStop(0.42, body)
  shading.addColorStop(1, night)
  fillCircle(easel, planet, shading)
}

function paintFocus({ context, palette, planet }: Easel, focus: GalaxyNode): void {
  const { x, y, radius } = planet(focus)
  context.globalAlpha = 1
  context.strokeStyle = palette.focus
  context.lineWidth = 1.6
  context.beginPath()
  context.arc(x, y, radius + 5, 0, TURN)
  context.stroke()
}

/** Where `view` puts a planet. */
export function planetIn(view: ZoomTransform, node: GalaxyNode): Circle {
  return { x: view.applyX(node.x), y: view.applyY(node.y), radius: drawnRadius(node, view.k) }
}

/** Paints `scene` as `view` sees it, on a cleared canvas of `width` by `height` CSS pixels. */
export function paint(
  context: CanvasRenderingContext2D,
  scene: Scene,
  view: ZoomTransform,
  width: number,
  height: number,
): void {
  const easel: Easel = {
    context,
    scene,
    palette: paletteOf(scene.dark),
    scale: view.k,
    project: ({ x, y, radius }) => ({ x: view.applyX(x), y: view.applyY(y), radius: radius * view.k }),
    planet: (node) => planetIn(view, node),
    shows: ({ x, y, radius }) => x > -radius && y > -radius && x < width + radius && y < height + radius,
  }
  const shown = scene.galaxy.nodes.filter(({ kind }) => !scene.hidden.has(kind))
  const lit = shown.filter(({ id }) => scene.lit?.has(id) ?? true)

  context.save()
  paintOrbits(easel)
  context.globalCompositeOperation = easel.palette.blend
  paintClouds(easel, new Set(lit.map(({ cluster }) => cluster)))
  for (const edge of scene.galaxy.edges) paintLink(easel, edge)
  paintSun(easel)
  for (const node of shown) paintPlanet(easel, node)
  if (scene.focus && !scene.hidden.has(scene.focus.kind)) paintFocus(easel, scene.focus)
  paintLabels(easel, lit)
  context.restore()
}
