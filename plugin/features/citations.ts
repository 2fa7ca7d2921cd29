import type { Feature } from '../feature.ts'
import { citationRoutes } from '../http/citations.ts'
import { checkCitations } from '../tools/check-citations.ts'

export const citations: Feature = {
  part: 'citations',
  tools: [checkCitations],
  prompt:
    'Cite only what you read, as path:lines, file p.N or URL. Put only exact source words in quotation marks. The user sees each citation checked.',
  routes: citationRoutes,
}
