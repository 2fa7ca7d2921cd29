import * as z from 'zod'
import { defineFeedTool, feedArguments, flag, offset, pointer, project, where } from './json-feed.ts'

export const verifiedJsonProjection = defineFeedTool('projection', {
  name: 'verified_json_projection',
  description: 'From a JSON feed, all matching rows, and rows nested in them. Numbers need exact_numbers.',
  schema: feedArguments.extend({
    nested: z.strictObject({ array_pointer: pointer, where, project, offset }).optional(),
    exact_numbers: flag,
  }),
})
