/** Line icons, drawn on a 16-pixel grid in the colour of their text. */
import type { ButtonHTMLAttributes, ReactNode } from 'react'

const RING = 'M8 1.8a6.2 6.2 0 1 0 0 12.4A6.2 6.2 0 0 0 8 1.8Z'
const SHEET = 'M9.2 1.8H4.5A1.5 1.5 0 0 0 3 3.3v9.4a1.5 1.5 0 0 0 1.5 1.5h7a1.5 1.5 0 0 0 1.5-1.5V5.6ZM9 2v3.8h3.8'

const PATHS = {
  attach: 'm13.2 7.6-4.9 4.9a3.2 3.2 0 0 1-4.6-4.6l5.2-5.1a2.1 2.1 0 0 1 3 3l-5.1 5.1a1 1 0 0 1-1.5-1.5L10 4.8',
  back: 'M13 8H3m4.2-4.2L3 8l4.2 4.2',
  book: 'M3 12.6V3.4a1.6 1.6 0 0 1 1.6-1.6H13V11H4.6a1.6 1.6 0 0 0 0 3.2H13M6 5h4',
  bulb: 'M6.3 14.2h3.4M6 11.8c0-2.2-2.2-2.9-2.2-5.8a4.2 4.2 0 0 1 8.4 0c0 2.9-2.2 3.6-2.2 5.8Z',
  chat: 'M3.5 2.5h9A1.5 1.5 0 0 1 14 4v6a1.5 1.5 0 0 1-1.5 1.5H8L5 14v-2.5H3.5A1.5 1.5 0 0 1 2 10V4a1.5 1.5 0 0 1 1.5-1.5Z',
  check: 'm3 8.5 3.3 3.3L13 4.7',
  chevron: 'm6 3.5 4.5 4.5L6 12.5',
  close: 'm3.8 3.8 8.4 8.4m0-8.4-8.4 8.4',
  copy: 'M7 5.5h5.5A1.5 1.5 0 0 1 14 7v5.5a1.5 1.5 0 0 1-1.5 1.5H7a1.5 1.5 0 0 1-1.5-1.5V7A1.5 1.5 0 0 1 7 5.5ZM2 10V3.5A1.5 1.5 0 0 1 3.5 2H10',
  document: `${SHEET}M5.7 8.7h4.6M5.7 11.2h3`,
  download: 'M8 2v8.2M4.6 7 8 10.4 11.4 7M2.8 13.6h10.4',
  external: 'M9.5 2.5h4v4m0-4L7.5 8.5M12 9.5V12a1.5 1.5 0 0 1-1.5 1.5H4A1.5 1.5 0 0 1 2.5 12V5.5A1.5 1.5 0 0 1 4 4h2.5',
  file: SHEET,
  fit: 'M2.2 5.7V2.2h3.5m4.6 0h3.5v3.5m0 4.6v3.5h-3.5m-4.6 0H2.2v-3.5M8 6.8a1.2 1.2 0 1 0 0 2.4 1.2 1.2 0 0 0 0-2.4Z',
  globe: `${RING}M2 8h12M8 1.8c-3.3 3.4-3.3 9 0 12.4 3.3-3.4 3.3-9 0-12.4`,
  image:
    'M3.5 2.5h9A1.5 1.5 0 0 1 14 4v8a1.5 1.5 0 0 1-1.5 1.5h-9A1.5 1.5 0 0 1 2 12V4a1.5 1.5 0 0 1 1.5-1.5ZM2.2 11l3.3-3.3 5.5 5.6M10.5 6h.1',
  info: `${RING}M8 7.5V11M8 5.1v.1`,
  question: `${RING}M6.2 6.4a1.8 1.8 0 1 1 2.7 1.6c-.6.3-.9.6-.9 1.2M8 11.3v.1`,
  refresh: 'M13.5 8a5.5 5.5 0 1 1-1.8-4.1l1.7 1.6M13.5 2.2v3.4h-3.4',
  search: 'M7.2 2.2a5 5 0 1 0 0 10 5 5 0 0 0 0-10Zm3.7 8.7L14 14',
  trash: 'M2.5 4.2h11M6 4V2.2h4V4M4 4.4l.6 8.3A1.4 1.4 0 0 0 6 14h4a1.4 1.4 0 0 0 1.4-1.3l.6-8.3M6.7 7v4.2M9.3 7v4.2',
  warning: 'M7.1 2.6a1 1 0 0 1 1.8 0l5.3 9.5a1 1 0 0 1-.9 1.5H2.7a1 1 0 0 1-.9-1.5ZM8 6.2v3.1M8 11.4v.1',
}

export type IconName = keyof typeof PATHS

/** A decoration, hidden from screen readers. `size` is in pixels. */
export function Icon({ name, size = 16 }: { name: IconName; size?: number }): ReactNode {
  return (
    <svg className="sb-icon" width={size} height={size} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  )
}

type IconButtonProps = { icon: IconName; label: string } & ButtonHTMLAttributes<HTMLButtonElement>

/** A button that shows only an icon, with `label` as its name and tooltip. */
export function IconButton({ icon, label, className = '', ...button }: IconButtonProps): ReactNode {
  return (
    <button type="button" className={`sb-icon-button ${className}`} aria-label={label} title={label} {...button}>
      <Icon name={icon} />
    </button>
  )
}
