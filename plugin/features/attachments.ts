import type { Feature } from '../feature.ts'

export const attachments: Feature = { part: 'attachments' }
