/** The kinds of item in the knowledge base, and how an item says where it is from. */
import type { ReactNode } from 'react'
import type { KbKind } from '#native'
import { defineStrings, useStrings } from '../strings.ts'
import { Icon, type IconName } from '../ui/icon.tsx'
import { ExternalLink } from '../ui/link.tsx'

export type Kind = KbKind

/** The kinds that the knowledge base stores. */
export const KINDS = ['doc', 'web', 'experience'] as const

export const KIND_NAMES = defineStrings({
  en: {
    one: { doc: 'Document', web: 'Web clip', experience: 'Experience', session: 'Session' },
    many: { doc: 'Documents', web: 'Web clips', experience: 'Experiences', session: 'Sessions' },
  },
  zh: {
    one: { doc: '文档', web: '网页剪藏', experience: '经验', session: '会话' },
    many: { doc: '文档', web: '网页剪藏', experience: '经验', session: '会话' },
  },
})

const ICONS: Record<Kind, IconName> = { doc: 'document', web: 'globe', experience: 'bulb', session: 'chat' }

/** A dot in the kind's colour. */
export function KindDot({ kind }: { kind: Kind }): ReactNode {
  return <span className="sb-kind-dot" data-kind={kind} />
}

/** The kind's icon on a tile of its colour. */
export function KindTile({ kind }: { kind: Kind }): ReactNode {
  const name = useStrings(KIND_NAMES).one[kind]
  return (
    <span className="sb-kind-tile" data-kind={kind} role="img" aria-label={name} title={name}>
      <Icon name={ICONS[kind]} />
    </span>
  )
}

/** The kind's icon and name. */
export function KindBadge({ kind }: { kind: Kind }): ReactNode {
  return (
    <span className="sb-kind-badge" data-kind={kind}>
      <Icon name={ICONS[kind]} size={14} />
      {useStrings(KIND_NAMES).one[kind]}
    </span>
  )
}

/** An item's path as a person reads it: for a clip, its address. */
export function sourceOf(path: string): string {
  return path.replace(/^url:/, '')
}

/** An item's path. A clip's links to the original page. */
export function Source({ path }: { path: string }): ReactNode {
  const source = sourceOf(path)
  return (
    <span className="sb-source" title={source}>
      {source === path ? (
        <span className="sb-ellipsis">{path}</span>
      ) : (
        <ExternalLink href={source}>
          <span className="sb-ellipsis">{source}</span>
          <Icon name="external" size={12} />
        </ExternalLink>
      )}
    </span>
  )
}
