import type { Feature } from '../feature.ts'
import { kbAddUrl } from '../tools/kb-add-url.ts'

export const clips: Feature = { part: 'knowledge', tools: [kbAddUrl] }
