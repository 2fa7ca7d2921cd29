/** Where the floating button stands. */

/** Pixels from the window's top right corner, so that the button keeps to that side when the window is resized. */
export interface Place {
  top: number
  right: number
}

/** The button's width and height, in pixels. */
export const SIZE = 40
const EDGE = 8
const STORAGE_KEY = 'sourcebook.galaxy-button'
/** Just under the host's header. */
const HOME: Place = { top: 88, right: 20 }
const CONTROLS =
  'button, a[href], input, textarea, select, [role=button], [role=tab], [role=treeitem], [contenteditable]'

/** The place that the user last chose. */
export function rememberedPlace(): Place {
  try {
    const { top, right } = JSON.parse(localStorage.getItem(STORAGE_KEY) ?? '') as Place
    return Number.isFinite(top) && Number.isFinite(right) ? { top, right } : HOME
  } catch {
    return HOME
  }
}

export function rememberPlace(place: Place): void {
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify(place))
  } catch {
    // Storage is blocked or full, so the place lasts until the page is reloaded.
  }
}

export function insideWindow({ top, right }: Place): Place {
  const within = (offset: number, extent: number): number => Math.max(EDGE, Math.min(offset, extent - SIZE - EDGE))
  return { top: within(top, innerHeight), right: within(right, innerWidth) }
}

function coversControl({ top, right }: Place): boolean {
  const offsets = [-2, SIZE / 2, SIZE + 2]
  const under = offsets.flatMap((x) =>
    offsets.flatMap((y) => document.elementsFromPoint(innerWidth - right - x, top + y)),
  )
  return under.some((element) => element.closest(CONTROLS)?.matches(':not(.sb-launcher)'))
}

/** The nearest place to `wanted` that is inside the window and hides none of the host's controls. */
export function clearPlace(wanted: Place): Place {
  const start = insideWindow(wanted)
  for (let distance = 0; distance <= 6 * SIZE; distance += SIZE / 4) {
    for (const [down, left] of [
      [1, 0],
      [-1, 0],
      [0, 1],
      [0, -1],
    ] as const) {
      const place = insideWindow({ top: start.top + down * distance, right: start.right + left * distance })
      if (!coversControl(place)) return place
    }
  }
  return start
}
