import type { Feature } from '../feature.ts'

export const knowledge: Feature = { part: 'knowledge' }
