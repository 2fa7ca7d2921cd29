/** The search box and its list. It is also the way through the galaxy for a keyboard or a screen reader. */
import { type KeyboardEvent, type ReactNode, useRef } from 'react'
import type { Galaxy } from '#native'
import { useStrings } from '../strings.ts'
import { stepWithArrows } from '../ui/arrow-keys.ts'
import { Icon } from '../ui/icon.tsx'
import { Failure } from '../ui/notice.tsx'
import { SearchBox } from '../ui/search-box.tsx'
import type { Loaded } from '../use-api.ts'
import { type Item, Rows } from './rows.tsx'
import { STRINGS } from './strings.ts'

const MOST_ROWS = 200

interface FinderProps {
  galaxy?: Galaxy
  matches: Loaded<Item[]>
  /** The planets of the topic that is chosen. */
  members?: Item[]
  open: boolean
  isOnMap(item: Item): boolean
  onOpen(open: boolean): void
  onQuery(query: string): void
  onTopic(topic: number | undefined): void
  onPick(item: Item): void
}

export function Finder({
  galaxy,
  matches,
  members,
  open,
  isOnMap,
  onOpen,
  onQuery,
  onTopic,
  onPick,
}: FinderProps): ReactNode {
  const t = useStrings(STRINGS)
  const list = useRef<HTMLDivElement>(null)
  const items = matches.value ?? members
  const topics = galaxy?.clusters ?? []

  function chooseTopic(topic: number | undefined): void {
    // The button that was pressed is about to go, and focus must not go with it.
    list.current?.focus()
    list.current?.scrollTo(0, 0)
    onTopic(topic)
  }

  function onEnter(event: KeyboardEvent): void {
    const first = matches.value?.[0]
    if (first && event.key === 'Enter' && !event.nativeEvent.isComposing) onPick(first)
  }

  return (
    <div
      className="sb-finder"
      role="search"
      onKeyDown={stepWithArrows}
      onFocus={() => onOpen(true)}
      onInput={() => onOpen(true)}
      onBlur={({ currentTarget, relatedTarget }) => currentTarget.contains(relatedTarget) || onOpen(false)}
    >
      <SearchBox
        aria-label={t.search}
        placeholder={t.search}
        busy={matches.loading}
        onQuery={onQuery}
        onKeyDown={onEnter}
      />
      {open && (items || topics.length > 0) && (
        <div ref={list} className="sb-found sb-frosted" tabIndex={-1} data-step="">
          {members && !matches.value && (
            <button type="button" className="sb-choice" data-step="" onClick={() => chooseTopic(undefined)}>
              <Icon name="back" size={14} />
              {t.allTopics}
            </button>
          )}
          <h2 className="sb-caption" aria-live="polite">
            {items ? (matches.value ? t.matches : t.items)(items.length) : t.topics}
          </h2>
          {matches.error && <Failure error={matches.error} onRetry={matches.reload} />}
          {items ? (
            <Rows
              rows={items.slice(0, MOST_ROWS).map((item) => ({ item, note: isOnMap(item) ? undefined : t.offMap }))}
              onPick={onPick}
            />
          ) : (
            <ul className="sb-choices">
              {topics.slice(0, MOST_ROWS).map(({ label, size }, topic) => (
                <li key={topic}>
                  <button type="button" className="sb-choice" data-step="" onClick={() => chooseTopic(topic)}>
                    <span className="sb-ellipsis">{label}</span>
                    <small>{size}</small>
                  </button>
                </li>
              ))}
            </ul>
          )}
        </div>
      )}
    </div>
  )
}
