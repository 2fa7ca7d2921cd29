import * as z from 'zod'
import { defineFeedTool, epoch, feedArguments, filter, flag, pointer } from './json-feed.ts'

export const verifiedJsonSelection = defineFeedTool('date', {
  name: 'verified_json_selection',
  description: 'From a JSON feed, all rows tied for the latest date up to filter.lte (YYYY-MM-DD).',
  schema: feedArguments.extend({ filter, max: z.strictObject({ pointer }), epoch, exact_numbers: flag }),
})
