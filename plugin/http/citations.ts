/** Routes for the line under each answer, and for the receipts on the settings page. */
import * as z from 'zod'
import { SourcebookError } from '../errors.ts'
import { type Exchange, jsonBody, type Route } from './route.ts'

const answersBody = z.object({
  answers: z.array(z.object({ text: z.string(), time: z.int().min(0), isFinal: z.boolean().default(true) })).max(200),
})

function sessionOf({ caller }: Exchange, orElse = ''): string {
  if (caller.session) return caller.session
  throw new SourcebookError('INVALID_ARGS', `give a sessionId${orElse}.`)
}

export const citationRoutes: Route[] = [
  {
    method: 'POST',
    path: 'citations',
    async handle(exchange) {
      sessionOf(exchange)
      const { answers } = await jsonBody(exchange, answersBody)
      return { checks: await exchange.book.withCall(exchange, (store, call) => store.checkAnswers(answers, call)) }
    },
  },
  {
    method: 'GET',
    path: 'receipts',
    handle: (exchange) => exchange.book.withCall(exchange, (store, call) => store.receiptUsage(call)),
  },
  {
    method: 'DELETE',
    path: 'receipts',
    async handle(exchange) {
      const session = exchange.query.get('all') === 'true' ? null : sessionOf(exchange, ', or all=true')
      return exchange.book.withCall(exchange, (store, call) => store.deleteReceipts(session, call))
    },
  },
]
