import * as z from 'zod'
import { defineFeedTool, epoch, feedArguments, filter, pointer } from './json-feed.ts'

export const verifiedJsonNumericExtrema = defineFeedTool('extrema', {
  name: 'verified_json_numeric_extrema',
  description: 'From a JSON feed, all rows tied for the largest or smallest number, compared exactly.',
  schema: feedArguments.extend({
    extreme: z.strictObject({ pointer, direction: z.enum(['max', 'min']), ties: z.literal('all').optional() }),
    filter: filter.optional(),
    epoch,
  }),
})
