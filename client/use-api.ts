/** Reads a route from a component. */
import { useCallback, useEffect, useState } from 'react'
import type { SourcebookError } from '../plugin/errors.ts'
import { api, type Query } from './api.ts'

export interface Loaded<Value> {
  /** The latest answer. It stays while the next one loads, so that lists do not flicker. */
  value?: Value
  error?: SourcebookError
  loading: boolean
  reload(): void
}

/** Gets `path` whenever it or `query` changes, and cancels the request that this replaces. No path, no request. */
export function useApi<Value>(path: string | undefined, query: Query = {}): Loaded<Value> {
  const [attempt, setAttempt] = useState(0)
  const [answer, setAnswer] = useState<{ key?: string; value?: Value; error?: SourcebookError }>({})
  const parameters = JSON.stringify(query)
  const key = `${attempt} ${path} ${parameters}`

  useEffect(() => {
    if (path === undefined) return
    const replaced = new AbortController()
    api<Value>(path, { query: JSON.parse(parameters) as Query, signal: replaced.signal }).then(
      (value) => setAnswer({ key, value }),
      (error: SourcebookError) => replaced.signal.aborted || setAnswer({ key, error }),
    )
    return () => replaced.abort()
  }, [key, path, parameters])

  const reload = useCallback(() => setAttempt((count) => count + 1), [])
  if (path === undefined) return { loading: false, reload }
  const current = answer.key === key
  return { value: answer.value, error: current ? answer.error : undefined, loading: !current, reload }
}
