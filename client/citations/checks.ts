/** Asks for the checks of the answers on screen. Those that appear together share one request. */
import { useCallback, useEffect, useState } from 'react'
import type { AnswerToCheck, CitationCheck } from '#native'
import { api } from '../api.ts'
import { useWatched } from '../host/page.tsx'
import type { Watched } from '../host/probes.ts'

const GATHER_MS = 30
/** Limits of one request, which keep it within what the route takes. */
const MOST_ANSWERS = 100
const MOST_CHARACTERS = 1_000_000

interface Waiting {
  answer: AnswerToCheck
  resolve(check: CitationCheck | undefined): void
  reject(error: unknown): void
}

interface Batch {
  sessionId: string
  waiting: Waiting[]
  characters: number
}

let gathering: Batch | undefined

function send(batch: Batch): void {
  if (gathering === batch) gathering = undefined
  const { sessionId, waiting } = batch
  const body = { answers: waiting.map(({ answer }) => answer) }
  api<{ checks: CitationCheck[] }>('citations', { method: 'POST', query: { sessionId }, body }).then(
    ({ checks }) => waiting.forEach((one, index) => one.resolve(checks[index])),
    (error: unknown) => waiting.forEach((one) => one.reject(error)),
  )
}

function requestCheck(sessionId: string, answer: AnswerToCheck): Promise<CitationCheck | undefined> {
  const hasRoom = ({ waiting, characters }: Batch): boolean =>
    waiting.length < MOST_ANSWERS && characters + answer.text.length <= MOST_CHARACTERS
  if (gathering?.sessionId !== sessionId || !hasRoom(gathering)) {
    gathering = { sessionId, waiting: [], characters: 0 }
    setTimeout(send, GATHER_MS, gathering)
  }
  const batch = gathering
  batch.characters += answer.text.length
  return new Promise((resolve, reject) => batch.waiting.push({ answer, resolve, reject }))
}

let deletions = 0
const listeners = new Set<() => void>()
const receiptDeletions: Watched<number> = {
  get: () => deletions,
  subscribe(onChange) {
    listeners.add(onChange)
    return () => listeners.delete(onChange)
  },
}

/** Has every answer on screen checked again, so that no deleted passage stays on it. */
export function receiptsDeleted(): void {
  deletions++
  for (const listener of listeners) listener()
}

export interface Checked {
  check?: CitationCheck
  error?: unknown
  retry(this: void): void
}

export function useCheck(sessionId: string | undefined, { text, time, isFinal }: AnswerToCheck): Checked {
  const [outcome, setOutcome] = useState<Omit<Checked, 'retry'>>({})
  const [attempt, setAttempt] = useState(0)
  const deleted = useWatched(receiptDeletions)
  useEffect(() => {
    if (!sessionId) return
    let isCurrent = true
    requestCheck(sessionId, { text, time, isFinal }).then(
      (check) => isCurrent && setOutcome({ check }),
      (error: unknown) => isCurrent && setOutcome({ error }),
    )
    return () => void (isCurrent = false)
  }, [sessionId, text, time, isFinal, attempt, deleted])
  return { ...outcome, retry: useCallback(() => setAttempt((count) => count + 1), []) }
}
