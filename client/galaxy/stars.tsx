/** The distant stars behind the map. They do not move. */
import { memo } from 'react'

/** How many there are of each brightness, their size in pixels, and their opacity. */
const MAGNITUDES = [
  [420, 1, 0.3],
  [140, 1.4, 0.5],
  [26, 2.1, 0.75],
] as const

/** Looks random, and is the same each time. */
const scatter = (seed: number, extent: number): number => Math.floor((Math.abs(Math.sin(seed) * 9973) % 1) * extent)

export const Stars = memo(() => (
  <svg className="sb-stars" viewBox="0 0 1600 1000" preserveAspectRatio="xMidYMid slice" aria-hidden="true">
    {MAGNITUDES.map(([count, size, opacity]) => {
      const dots = Array.from(
        { length: count },
        (_, star) => `M${scatter(star + size, 1600)} ${scatter(star * 1.7 + count, 1000)}h0`,
      )
      return <path key={size} d={dots.join('')} strokeWidth={size} opacity={opacity} />
    })}
  </svg>
))
