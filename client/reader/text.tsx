/** The text of one item, fetched a part at a time as the user reads on. */
import { Lexer, type Token } from 'marked'
import { type ReactNode, useEffect, useMemo, useRef, useState } from 'react'
import type { KbReadResult } from '#native'
import { Boundary } from '../host/guard.tsx'
import { useSessionId } from '../host/page.tsx'
import { defineStrings, useStrings } from '../strings.ts'
import { Failure, Loading } from '../ui/notice.tsx'
import { useApi } from '../use-api.ts'
import { Markdown } from './markdown.tsx'

/** Counted from 1, both ends included. */
export interface LineRange {
  startLine: number
  endLine: number
}

const STRINGS = defineStrings({
  en: {
    earlier: 'Show earlier lines',
    more: 'Show more',
    missing: 'The file is gone. This is the text that it last had.',
    cut: '… (the rest of this very long line is not shown)',
  },
  zh: {
    earlier: '显示前面的行',
    more: '显示更多',
    missing: '文件已不存在，这是它最后的内容。',
    cut: '…（此行过长，其余部分未显示）',
  },
})

/** Markdown files, and all that the reader converts to Markdown. */
export const MARKDOWN_PATH =
  /^(url|experience|attachment|session):|\.(md|markdown|mdx|pdf|docx?|xlsx?|pptx?|od[tsp]|epub|ipynb)$/i
const FRONT_MATTER = /^---\r?\n[^]*?\n---\r?(\n|$)/
/** How many lines are shown above a passage, and added at each request for earlier ones. */
const LINES_BEFORE = 30
const LINES_EARLIER = 200
/** Above this many characters, a part holds one enormous line, and laying it out would freeze the page. */
const LONGEST_PART = 100_000
const LONGEST_CARRIED_BLOCK = 20_000

function Lines({ part, passage }: { part: KbReadResult; passage?: LineRange }): ReactNode {
  const t = useStrings(STRINGS)
  const text = part.text.length > LONGEST_PART ? part.text.slice(0, LONGEST_PART) + t.cut : part.text
  const isCited = (line: number): boolean =>
    passage !== undefined && line >= passage.startLine && line <= passage.endLine
  return (
    <div className="sb-lines">
      {text.split(/\r?\n/).map((line, index) => (
        <div
          key={index}
          className="sb-line"
          data-line={part.startLine + index}
          aria-current={isCited(part.startLine + index) || undefined}
        >
          {line}
        </div>
      ))}
    </div>
  )
}

/** A part's blocks, less the last if the next part may continue it. Nothing for text that cannot be parsed. */
function blocksOf(part: KbReadResult, carried: string): { blocks: Token[]; carry: string } | undefined {
  if (part.text.length > LONGEST_PART) return undefined
  const source = part.startLine === 1 ? part.text.replace(FRONT_MATTER, '') : carried + part.text
  try {
    const blocks: Token[] = Lexer.lex(`${source}\n`)
    const unfinished = part.more && (blocks.at(-1)?.raw.length ?? 0) <= LONGEST_CARRIED_BLOCK
    return { carry: (unfinished && blocks.pop()?.raw) || '', blocks }
  } catch {
    // Nesting deep enough to overflow the stack.
    return undefined
  }
}

/** Asks for more when it is clicked or scrolled into view. */
function More({ onMore }: { onMore(more: true): void }): ReactNode {
  const t = useStrings(STRINGS)
  const button = useRef<HTMLButtonElement>(null)
  useEffect(() => {
    const observer = new IntersectionObserver((entries) => entries.some((one) => one.isIntersecting) && onMore(true))
    if (button.current) observer.observe(button.current)
    return () => observer.disconnect()
  }, [onMore])
  return (
    <button ref={button} type="button" className="sb-button sb-more" onClick={() => onMore(true)}>
      {t.more}
    </button>
  )
}

interface PartProps {
  path: string
  from: number
  /** Without it, the text goes on to its end. */
  to?: number
  formatted: boolean
  passage?: LineRange
  /** The Markdown that the part before left unfinished. */
  carried?: string
}

/** As many lines as one request gives, and then the parts after it. */
function Part({ carried, ...props }: PartProps): ReactNode {
  const { path, from, to, formatted, passage } = props
  const t = useStrings(STRINGS)
  const query = { path, start_line: from, end_line: to, sessionId: useSessionId() }
  const { value: part, error, reload } = useApi<KbReadResult>('doc', query)
  const markdown = useMemo(
    () => (part && formatted ? blocksOf(part, carried ?? '') : undefined),
    [part, formatted, carried],
  )
  const [wantsMore, setWantsMore] = useState(false)
  const element = useRef<HTMLDivElement>(null)
  const firstCited = passage?.startLine
  useEffect(() => {
    if (part) element.current?.querySelector(`[data-line="${firstCited}"]`)?.scrollIntoView({ block: 'start' })
  }, [part, firstCited])

  const content = useMemo(() => {
    if (!part) return undefined
    const lines = <Lines part={part} passage={passage} />
    if (!markdown) return lines
    return (
      <Boundary fallback={lines}>
        <Markdown tokens={markdown.blocks} />
      </Boundary>
    )
  }, [part, passage, markdown])

  if (error) return <Failure error={error} onRetry={reload} />
  if (!part) return <Loading />
  const goesOn = part.endLine < (to ?? part.totalLines)
  const needed = wantsMore || to !== undefined || part.endLine < (passage?.endLine ?? 0)
  return (
    <>
      {part.missing && carried === undefined && to === undefined && <p className="sb-notice">{t.missing}</p>}
      <div ref={element} className={markdown && 'sb-markdown'}>
        {content}
      </div>
      {goesOn &&
        (needed ? (
          <Part {...props} from={part.endLine + 1} carried={markdown?.carry ?? ''} />
        ) : (
          <More onMore={setWantsMore} />
        ))}
    </>
  )
}

/** With a `passage`, numbered lines that open at it. Without, the whole text, formatted if it is Markdown. */
export function DocumentText({ path, passage }: { path: string; passage?: LineRange }): ReactNode {
  const t = useStrings(STRINGS)
  const [starts, setStarts] = useState([Math.max(1, (passage?.startLine ?? 1) - LINES_BEFORE)])
  const [first = 1] = starts
  return (
    <>
      {first > 1 && (
        <button
          type="button"
          className="sb-button sb-more"
          onClick={() => setStarts([Math.max(1, first - LINES_EARLIER), ...starts])}
        >
          {t.earlier}
        </button>
      )}
      {starts.map((from, index) => {
        const next = starts[index + 1]
        return (
          <Part
            key={from}
            {...{ path, from, passage }}
            to={next && next - 1}
            formatted={!passage && MARKDOWN_PATH.test(path)}
          />
        )
      })}
    </>
  )
}
