/** What is drawn: the map, and what the user has picked out in it. */
import type { Galaxy, GalaxyEdge, GalaxyNode } from '#native'
import type { Kind } from '../reader/kinds.tsx'

export interface Scene {
  galaxy: Galaxy
  hidden: ReadonlySet<Kind>
  /** The ids of the planets that are lit while the rest are dim. Without it, none is dim. */
  lit?: ReadonlySet<number>
  focus?: GalaxyNode
  dark: boolean
  /** The sun's label. */
  sunName: string
}

export interface Point {
  x: number
  y: number
}

export interface Circle extends Point {
  radius: number
}

export interface Box {
  left: number
  top: number
  right: number
  bottom: number
}

export function boxAround(circles: readonly Circle[]): Box {
  const box = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity }
  for (const { x, y, radius } of circles) {
    box.left = Math.min(box.left, x - radius)
    box.top = Math.min(box.top, y - radius)
    box.right = Math.max(box.right, x + radius)
    box.bottom = Math.max(box.bottom, y + radius)
  }
  return box
}

export function overlap(a: Box, b: Box): boolean {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom
}

/** A planet's radius on screen, in pixels. Close up it grows more slowly than the map, which leaves room for titles. */
export function drawnRadius({ radius }: GalaxyNode, scale: number): number {
  return radius * 0.7 * Math.min(scale, Math.sqrt(scale))
}

/** The sun's glow, and every planet. */
export function extentOf(galaxy: Galaxy): Box {
  return boxAround([{ x: 0, y: 0, radius: galaxy.sunRadius * 3 }, ...galaxy.nodes])
}

/** The planets linked to `node`, most alike first. */
export function relatedTo(galaxy: Galaxy, { id }: GalaxyNode): { node: GalaxyNode; edge: GalaxyEdge }[] {
  return galaxy.edges
    .filter(({ source, target }) => source === id || target === id)
    .sort((a, b) => b.weight - a.weight)
    .flatMap((edge) => {
      const node = galaxy.nodes[edge.source === id ? edge.target : edge.source]
      return node ? [{ node, edge }] : []
    })
}

/** The shown planet nearest to `point`, if its surface is within `slack` pixels at that `scale`. */
export function planetAt(
  { galaxy, hidden }: Scene,
  point: Point,
  scale: number,
  slack: number,
): GalaxyNode | undefined {
  let nearest: GalaxyNode | undefined
  let least = slack
  for (const node of galaxy.nodes) {
    const distance = Math.hypot(node.x - point.x, node.y - point.y) * scale - drawnRadius(node, scale)
    if (distance < least && !hidden.has(node.kind)) [nearest, least] = [node, distance]
  }
  return nearest
}
