/** What the browser's search panel and galaxy need from the host. */
import type { Feature } from '../feature.ts'
import { graphRoute } from '../http/graph.ts'

export const views: Feature = {
  part: 'knowledge',
  prompt:
    'When the user wants to browse or search the knowledge base themselves, reply with a code fence of language ' +
    'kbquery holding {"q": "words to search"} or {"placeholder": "a hint"}. The web page shows it as a search panel; ' +
    'you do not see its results.',
  routes: [graphRoute],
}
