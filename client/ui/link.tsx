/** Links whose address comes from a source. */
import type { ReactNode } from 'react'

/** Opens a web address in a new tab. Any other address, such as `javascript:` or a relative one, is not linked. */
export function ExternalLink({ href, children }: { href: string; children: ReactNode }): ReactNode {
  if (!/^https?:\/\//i.test(href)) return <span>{children}</span>
  return (
    <a className="sb-link" href={href} target="_blank" rel="noopener noreferrer">
      {children}
    </a>
  )
}
