/** The one table that every adapter reads. */
import type { Part } from '../config/index.ts'
import type { Feature } from '../feature.ts'
import type { Tool } from '../tool.ts'
import { attachments } from './attachments.ts'
import { citations } from './citations.ts'
import { clips } from './clips.ts'
import { feeds } from './feeds.ts'
import { knowledge } from './knowledge.ts'
import { research } from './research.ts'
import { search } from './search.ts'
import { sessions } from './sessions.ts'
import { views } from './views.ts'

export const FEATURES: Feature[] = [search, research, feeds, knowledge, clips, sessions, views, attachments, citations]

/** The features that `part` switches. */
export function featuresOf(part: Part): Feature[] {
  return FEATURES.filter((feature) => feature.part === part)
}

/** The tools of one part. */
export function toolsOf(part: Part): Tool[] {
  return featuresOf(part).flatMap((feature) => feature.tools ?? [])
}

/** One part's section of the system prompt. */
export function promptOf(part: Part): string {
  return featuresOf(part)
    .flatMap((feature) => feature.prompt ?? [])
    .join('\n')
}
