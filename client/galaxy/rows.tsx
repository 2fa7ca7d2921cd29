/** A list of items to click. */
import type { ReactNode } from 'react'
import { type Kind, KindDot } from '../reader/kinds.tsx'

/** Anything in the knowledge base, on the map or not. */
export interface Item {
  kind: Kind
  path: string
  title: string
}

export function Rows({ rows, onPick }: { rows: { item: Item; note?: string }[]; onPick(item: Item): void }): ReactNode {
  return (
    <ul className="sb-choices">
      {rows.map(({ item, note }) => (
        <li key={item.path}>
          <button type="button" className="sb-choice" data-step="" title={item.path} onClick={() => onPick(item)}>
            <KindDot kind={item.kind} />
            <span className="sb-ellipsis">{item.title}</span>
            {note && <small className="sb-ellipsis">{note}</small>}
          </button>
        </li>
      ))}
    </ul>
  )
}
