/** The configuration: four groups, each checked on its own so that one mistake switches off one part. */
import * as z from 'zod'
import { SourcebookError } from '../errors.ts'
import { describeIssues } from '../schema.ts'
import { attachmentsConfig } from './attachments.ts'
import { citationsConfig } from './citations.ts'
import { knowledgeConfig } from './knowledge.ts'
import { searchConfig } from './search.ts'
import { sessionsConfig } from './sessions.ts'

/** Each group's schema. A key that no schema knows is a mistake, not something to pass over. */
export const GROUPS = {
  search: searchConfig.strict(),
  knowledge: knowledgeConfig.extend(sessionsConfig.shape).strict(),
  attachments: attachmentsConfig.strict(),
  citations: citationsConfig.strict(),
}

/** A part of the product, which can be on or off. */
export type Part = keyof typeof GROUPS
/** The configuration with every default filled in. */
export type Config = { [P in Part]: z.output<(typeof GROUPS)[P]> }

/** Every part. */
export const PARTS = Object.keys(GROUPS) as Part[]

function invalid(part: Part | undefined, detail: string): SourcebookError {
  const code = part === 'search' ? 'VERIFIED_SEARCH_INVALID_CONFIG' : 'INVALID_CONFIG'
  return new SourcebookError(code, `${detail}. Correct the "sourcebook" configuration.`)
}

/** Never throws: a group with a mistake takes its defaults, and the mistake is returned. */
export function parseConfig(input: unknown): { config: Config; mistakes: Map<Part, SourcebookError> } {
  const mistakes = new Map<Part, SourcebookError>()
  const outline = z.partialRecord(z.enum(PARTS), z.unknown()).safeParse(input ?? {})
  const groups = PARTS.map((part) => {
    const group = GROUPS[part].safeParse(outline.data?.[part] ?? {})
    // A misplaced key may have been meant to restrict any part, so none runs without it.
    if (outline.error) {
      mistakes.set(part, invalid(undefined, `${describeIssues(outline.error)}; the groups are ${PARTS.join(', ')}`))
    } else if (group.error) mistakes.set(part, invalid(part, `in group "${part}", ${describeIssues(group.error)}`))
    return [part, group.data ?? GROUPS[part].parse({})]
  })
  return { config: Object.fromEntries(groups) as Config, mistakes }
}
