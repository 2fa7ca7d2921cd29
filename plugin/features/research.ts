import type { Feature } from '../feature.ts'

export const research: Feature = { part: 'search' }
