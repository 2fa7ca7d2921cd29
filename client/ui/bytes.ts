const UNITS = ['B', 'KB', 'MB', 'GB', 'TB']

/** A size such as `812 B`, `1.5 KB` or `50 MB`, in steps of 1,024. */
export function formatBytes(bytes: number): string {
  let size = bytes
  let unit = 0
  for (; Math.round(size) >= 1024 && unit < UNITS.length - 1; unit++) size /= 1024
  return `${Number(size.toFixed(size < 100 ? 1 : 0))} ${UNITS[unit]}`
}
