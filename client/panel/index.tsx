/** The search panel that stands in for each `kbquery` code fence. */
import { type ReactNode, useEffect, useState } from 'react'
import { createPortal } from 'react-dom'
import type { Area } from '../area.ts'
import { Boundary } from '../host/guard.tsx'
import reader from '../reader/reader.css'
import { type Fence, parseFence, watchFences } from './fences.ts'
import styles from './panel.css'
import { Panel } from './panel.tsx'

function Panels(): ReactNode {
  const [fences, setFences] = useState<Fence[]>([])
  useEffect(() => watchFences(setFences), [])
  return fences.map(({ id, source, seat }) =>
    createPortal(
      <Boundary>
        <Panel {...parseFence(source)} />
      </Boundary>,
      seat,
      String(id),
    ),
  )
}

export const panel: Area = {
  part: 'knowledge',
  styles: [reader, styles],
  mount: (page) => page.slot('shell.overlay', { id: 'sourcebook-panels' }, Panels),
}
