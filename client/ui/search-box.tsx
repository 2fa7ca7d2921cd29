/** A search field that reports what is typed, once typing pauses and no input method is composing. */
import { type InputHTMLAttributes, type ReactNode, useEffect, useState } from 'react'
import { Icon } from './icon.tsx'

const PAUSE_MS = 140

interface SearchBoxProps extends InputHTMLAttributes<HTMLInputElement> {
  initial?: string
  busy: boolean
  /** Must keep its identity between renders. */
  onQuery(query: string): void
}

export function SearchBox({ initial = '', busy, onQuery, ...input }: SearchBoxProps): ReactNode {
  const [text, setText] = useState(initial)
  const [composing, setComposing] = useState(false)
  useEffect(() => {
    const timer = composing ? undefined : setTimeout(() => onQuery(text.trim()), PAUSE_MS)
    return () => clearTimeout(timer)
  }, [text, composing, onQuery])

  return (
    <label className="sb-search-box">
      {busy ? <span className="sb-spinner" /> : <Icon name="search" />}
      <input
        type="search"
        autoComplete="off"
        spellCheck={false}
        maxLength={500}
        value={text}
        onChange={(event) => setText(event.target.value)}
        onCompositionStart={() => setComposing(true)}
        onCompositionEnd={() => setComposing(false)}
        {...input}
      />
    </label>
  )
}
