/** The open galaxy: what the user has picked, searched for and hidden, and the parts that show it. */
import { type ReactNode, useCallback, useMemo, useRef, useState } from 'react'
import type { Galaxy, GalaxyNode } from '#native'
import { useSessionId, useWatched } from '../host/page.tsx'
import { darkTheme } from '../host/probes.ts'
import type { Kind } from '../reader/kinds.tsx'
import { useStrings } from '../strings.ts'
import { Dialog } from '../ui/dialog.tsx'
import { Failure, Loading } from '../ui/notice.tsx'
import { useApi } from '../use-api.ts'
import { Bar } from './bar.tsx'
import { Detail } from './detail.tsx'
import { Finder } from './finder.tsx'
import { useMatches } from './matches.ts'
import type { Item } from './rows.tsx'
import { relatedTo } from './scene.ts'
import { type Destination, Sky } from './sky.tsx'
import { Stars } from './stars.tsx'
import { STRINGS } from './strings.ts'

export function GalaxyView({ onClose }: { onClose(): void }): ReactNode {
  const t = useStrings(STRINGS)
  const dark = useWatched(darkTheme)
  const { value: galaxy, error, loading, reload } = useApi<Galaxy>('graph', { sessionId: useSessionId() })
  const surface = useRef<HTMLDivElement>(null)
  const [hidden, setHidden] = useState<ReadonlySet<Kind>>(new Set())
  const [query, setQuery] = useState('')
  const [finding, setFinding] = useState(false)
  const [topic, setTopic] = useState<number>()
  const [picked, setPicked] = useState<Item>()
  const [removed, setRemoved] = useState<Item>()
  const [destination, setDestination] = useState<Destination>()

  const planets = useMemo(() => new Map(galaxy?.nodes.map((node) => [node.path, node])), [galaxy])
  const focus = picked && planets.get(picked.path)
  const related = useMemo(() => (galaxy && focus ? relatedTo(galaxy, focus) : []), [galaxy, focus])
  const matches = useMatches(galaxy, query, hidden)
  const members = useMemo(
    () =>
      topic === undefined
        ? undefined
        : galaxy?.nodes.filter((node) => node.cluster === topic && !hidden.has(node.kind)),
    [galaxy, topic, hidden],
  )

  const found = matches.value ?? members
  const scene = useMemo(() => {
    // While the user searches, the matches are lit even if a planet is in focus.
    const searching = finding && found
    const lit: Item[] | undefined = focus && !searching ? [focus, ...related.map(({ node }) => node)] : found
    const ids = lit && new Set(lit.flatMap(({ path }) => planets.get(path)?.id ?? []))
    return galaxy && { galaxy, hidden, dark, sunName: t.sun, lit: ids, focus: searching ? undefined : focus }
  }, [galaxy, planets, hidden, dark, t, focus, related, found, finding])

  const pick = useCallback((item: Item | undefined) => {
    setPicked(item)
    setRemoved(undefined)
    if (!item) surface.current?.focus()
  }, [])

  function goTo(item: Item | undefined): void {
    pick(item)
    const node = item && planets.get(item.path)
    if (!galaxy || !node) return
    const kin = relatedTo(galaxy, node).flatMap((one): GalaxyNode[] =>
      one.node.cluster === node.cluster ? [one.node] : [],
    )
    setDestination({ circles: [node, ...kin] })
  }

  function chooseTopic(chosen: number | undefined): void {
    const cluster = chosen === undefined ? undefined : galaxy?.clusters[chosen]
    setTopic(chosen)
    setPicked(undefined)
    setDestination({ circles: cluster && [{ ...cluster, radius: cluster.radius + 40 }] })
  }

  const reset = useCallback(() => {
    setPicked(undefined)
    setTopic(undefined)
    setDestination({})
  }, [])

  function refresh(): void {
    // Topics are numbered anew.
    setTopic(undefined)
    reload()
  }

  function toggle(kind: Kind): void {
    const next = new Set(hidden)
    if (!next.delete(kind)) next.add(kind)
    setHidden(next)
  }

  function onRemoved(item: Item): void {
    pick(undefined)
    setRemoved(item)
    setDestination({})
    refresh()
    matches.reload()
  }

  function footnote(): string | undefined {
    if (removed) return t.removed(removed.title)
    if (galaxy?.omitted) return t.omitted(galaxy.nodes.length, galaxy.nodes.length + galaxy.omitted)
    return galaxy?.nodes.length ? t.hint : undefined
  }

  return (
    <Dialog
      label={t.galaxy}
      className="sb-galaxy"
      onClose={onClose}
      onEscape={picked ? () => pick(undefined) : onClose}
    >
      <Stars />
      <Sky
        surface={surface}
        scene={scene}
        destination={destination}
        onPick={(node) => (node || picked ? goTo(node) : setTopic(undefined))}
        onReset={reset}
      />
      <Bar {...{ galaxy, loading, hidden, onClose }} onToggle={toggle} onReset={reset} onRefresh={refresh}>
        <Finder
          {...{ galaxy, matches, members }}
          open={finding}
          isOnMap={({ path }) => planets.has(path)}
          onOpen={setFinding}
          onQuery={setQuery}
          onTopic={chooseTopic}
          onPick={goTo}
        />
      </Bar>
      <div className="sb-galaxy-state">
        {error && <Failure error={error} onRetry={reload} />}
        {loading && !galaxy && <Loading label={t.charting} />}
        {galaxy?.nodes.length === 0 && (
          <>
            <h2>{t.emptyTitle}</h2>
            <p>{t.emptyHint}</p>
          </>
        )}
      </div>
      <p className="sb-galaxy-foot" role="status">
        {footnote()}
      </p>
      {picked && <Detail item={picked} node={focus} related={related} onPick={goTo} onRemoved={onRemoved} />}
    </Dialog>
  )
}
