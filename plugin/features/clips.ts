import type { Feature } from '../feature.ts'

export const clips: Feature = { part: 'knowledge' }
