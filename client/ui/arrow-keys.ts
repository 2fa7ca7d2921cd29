import type { KeyboardEvent } from 'react'

/** For `onKeyDown` on a container: the up and down arrows move focus among its search field and `[data-step]` items. */
export function stepWithArrows(event: KeyboardEvent<HTMLElement>): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key]
  if (!step || event.nativeEvent.isComposing) return
  const stops = [...event.currentTarget.querySelectorAll<HTMLElement>('input[type=search], [data-step]')]
  const at = stops.indexOf(event.target as HTMLElement)
  if (at === -1) return
  event.preventDefault()
  stops[at + step]?.focus()
}
