/** Takes apart the text that a tool showed the model. */

/** Words of the tool's own, or, with `labels`, the text of a source. */
export interface Piece {
  labels?: Record<string, string>
  text: string
}

/** The elements that `sourceBlock` writes. Their text never holds their own closing tag. */
const SOURCE = /<(source\d*) untrusted((?: \w+="(?:[^"\\\n]|\\.)*")*)>\n([^]*?)\n<\/\1>/g
const LABEL = / (\w+)=("(?:[^"\\]|\\.)*")/g

export function piecesOf(result: string): Piece[] {
  const pieces: Piece[] = []
  let end = 0
  for (const { 0: whole, 2: attributes = '', 3: text = '', index } of result.matchAll(SOURCE)) {
    const labels = [...attributes.matchAll(LABEL)].map(([, name, value = '""']) => [name, JSON.parse(value) as string])
    pieces.push(
      { text: result.slice(end, index).trim() },
      { labels: Object.fromEntries(labels) as Piece['labels'], text },
    )
    end = index + whole.length
  }
  return [...pieces, { text: result.slice(end).trim() }].filter(({ labels, text }) => labels ?? text)
}
