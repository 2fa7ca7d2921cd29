/** Text for the model: source text fenced off as data, and the whole kept within the host's limit. */

/** The host cuts the middle out of a result over 50,000 UTF-8 bytes. */
export const MAX_TOOL_BYTES = 48_000

/** Wraps untrusted text in a `<source>` element that the text cannot close. Attributes are JSON-quoted. */
export function sourceBlock(attributes: Record<string, string | number | undefined>, text: string): string {
  const labels = Object.entries(attributes)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => ` ${name}=${JSON.stringify(String(value)).replaceAll('<', '\\u003c')}`)
  // Lengthening the tag, instead of escaping the text, leaves the text exact for quoting.
  const taken = new Set(Array.from(text.matchAll(/<\/(source\d*)/gi), (match) => match[1]?.toLowerCase()))
  let tag = 'source'
  for (let n = 1; taken.has(tag); n++) tag = `source${n}`
  return `<${tag} untrusted${labels.join('')}>\n${text}\n</${tag}>`
}

/** The last resort for a tool whose own paging left too much: cuts between characters and says so first. */
export function withinLimit(text: string): string {
  if (Buffer.byteLength(text) < MAX_TOOL_BYTES) return text
  const notice = '[The end of this result was cut to fit. Ask for less at a time to see the rest.]\n'
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(MAX_TOOL_BYTES - notice.length - 1))
  return notice + text.slice(0, read)
}

/** "1 file", "2 files". */
export function count(n: number, noun: string, plural = `${noun}s`): string {
  return `${n} ${n === 1 ? noun : plural}`
}

/** A size as people read it: "512 B", "3.4 MB". */
export function byteSize(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log2(Math.max(1, bytes)) / 10))
  return `${(bytes / 1024 ** power).toFixed(power ? 1 : 0)} ${['B', 'KB', 'MB', 'GB'][power]}`
}
