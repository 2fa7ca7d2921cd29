/** The map's colours: deep space in the dark theme, and a star chart on paper in the light one. */
import type { Kind } from '../reader/kinds.tsx'

export interface Palette {
  /** A planet's lit side, its body, and its night side. */
  planets: Record<Kind, readonly [string, string, string]>
  /** Light adds up in space, and ink darkens on paper. */
  blend: GlobalCompositeOperation
  orbit: string
  text: string
  /** Drawn behind text. */
  halo: string
  focus: string
  cloud(hue: number, alpha: number): string
  link(hue: number): string
  topic(hue: number): string
}

const DARK: Palette = {
  planets: {
    doc: ['#e2f0ff', '#7db9ff', '#1c3c96'],
    web: ['#dcffee', '#3ddc97', '#0b6448'],
    experience: ['#fff0d9', '#ffa245', '#9c4210'],
    session: ['#f3e8ff', '#b98cff', '#55309c'],
  },
  blend: 'lighter',
  orbit: '#9db4ff1c',
  text: '#e6ecff',
  halo: '#090d22c4',
  focus: '#ffe7a8',
  cloud: (hue, alpha) => `hsl(${hue} 75% 56% / ${alpha * 0.34})`,
  link: (hue) => `hsl(${hue} 80% 70%)`,
  topic: (hue) => `hsl(${hue} 100% 92%)`,
}

const LIGHT: Palette = {
  planets: {
    doc: ['#cfe4ff', '#3f83f0', '#1f47ad'],
    web: ['#c6f7df', '#14b074', '#087049'],
    experience: ['#ffe3bd', '#f58a1f', '#b3500a'],
    session: ['#ead9ff', '#9560f0', '#5f32b3'],
  },
  blend: 'source-over',
  orbit: '#3a4f9c21',
  text: '#1d2547',
  halo: '#ffffffd1',
  focus: '#d97706',
  cloud: (hue, alpha) => `hsl(${hue} 92% 68% / ${alpha * 0.36})`,
  link: (hue) => `hsl(${hue} 62% 50%)`,
  topic: (hue) => `hsl(${hue} 55% 22%)`,
}

export const paletteOf = (dark: boolean): Palette => (dark ? DARK : LIGHT)

/** From teal through violet to orchid. Green and orange are left to the kinds that they stand for. */
export const hueOf = (cluster: number): number => 188 + ((cluster * 0.618 + 0.25) % 1) * 128
