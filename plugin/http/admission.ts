/** The host leaves plugin routes open to any page and any name, so each request is checked here. */
import type { IncomingMessage } from 'node:http'
import { isIPv4 } from 'node:net'
import { admissionRules } from '../host/probes.ts'
import type { HostContext } from '../host/types.ts'

function isLoopback({ hostname }: URL): boolean {
  return hostname === 'localhost' || hostname === '[::1]' || (isIPv4(hostname) && hostname.startsWith('127.'))
}

/** An entry with no port stands for every port. */
function isTrusted(authority: URL, entry: string): boolean {
  const trusted = URL.parse(`http://${entry}`)
  return /:\d+$/.test(entry) ? trusted?.host === authority.host : trusted?.hostname === authority.hostname
}

/** The status to refuse a request with, or nothing to let it in. The rules are those of the host's own `/api`. */
export function refusal(host: HostContext, request: IncomingMessage): number | undefined {
  const rules = admissionRules(host)
  if (typeof rules === 'function') return rules(request)
  const { host: name, origin, 'sec-fetch-site': site } = request.headers
  const authority = URL.parse(`http://${name ?? ''}`)
  const ours = authority !== null && (isLoopback(authority) || rules.some((entry) => isTrusted(authority, entry)))
  const sameOrigin = site !== 'cross-site' && (origin === undefined || URL.parse(origin)?.host === authority?.host)
  return ours && sameOrigin ? undefined : 403
}
