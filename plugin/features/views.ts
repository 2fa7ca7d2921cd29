import type { Feature } from '../feature.ts'

export const views: Feature = { part: 'knowledge' }
