import type { Feature } from '../feature.ts'
import { verifiedResearch } from '../tools/verified-research.ts'

export const research: Feature = {
  part: 'search',
  tools: [verifiedResearch],
  prompt:
    'Use verified_research to establish or check specific facts. Cite only its excerpts, with URL and retrieval ' +
    'time. Name unresolved claims; never fill them in from memory.',
}
