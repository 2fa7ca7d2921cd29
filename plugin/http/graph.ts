/** The map that the galaxy draws. */
import { browsing, type Route } from './route.ts'

export const graphRoute: Route = {
  method: 'GET',
  path: 'graph',
  handle: (exchange) => exchange.book.withCall(browsing(exchange), (store, call) => store.galaxy(call)),
}
