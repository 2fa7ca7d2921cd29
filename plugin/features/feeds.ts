import type { Feature } from '../feature.ts'
import { verifiedJsonNumericExtrema } from '../tools/verified-json-numeric-extrema.ts'
import { verifiedJsonProjection } from '../tools/verified-json-projection.ts'
import { verifiedJsonSelection } from '../tools/verified-json-selection.ts'

export const feeds: Feature = {
  part: 'search',
  tools: [verifiedJsonSelection, verifiedJsonNumericExtrema, verifiedJsonProjection],
  prompt:
    'When an official JSON feed exists, use the verified_json tools first. Pointers are RFC 6901: array_pointer ' +
    'leads to the rows ("" is the root), the others start at a row. Errors say when to set an option.',
}
