import type { Feature } from '../feature.ts'

export const citations: Feature = { part: 'citations' }
