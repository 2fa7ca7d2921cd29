/** The pieces of the settings page, drawn like the host's own. */
import { type ReactNode, useState } from 'react'
import { messageOf } from '../../plugin/errors.ts'

/** A titled group of rows. */
export function Section({ title, intro, children }: { title: string; intro?: string; children: ReactNode }): ReactNode {
  return (
    <section className="sb-section" aria-label={title}>
      <h3>{title}</h3>
      {intro && <p>{intro}</p>}
      {children}
    </section>
  )
}

/** A label, with its controls on the right. Each control needs an accessible name of its own. */
export function Row({ label, hint, children }: { label: string; hint?: ReactNode; children?: ReactNode }): ReactNode {
  return (
    <div className="sb-row">
      <div className="sb-row-text">
        {label}
        {hint && <small>{hint}</small>}
      </div>
      {children}
    </div>
  )
}

/** Something that the user sets off. */
export interface Action {
  busy: boolean
  /** Shows what the last run said, or why it failed. */
  outcome: ReactNode
  /** `work` gives the words that report its success. */
  run(work: () => Promise<string>): void
}

export function useAction(): Action {
  const [state, setState] = useState<{ busy?: boolean; text?: string; failed?: boolean }>({})
  return {
    busy: state.busy ?? false,
    outcome: (
      <span className="sb-outcome" data-failed={state.failed} role="status">
        {state.text}
      </span>
    ),
    run(work) {
      setState({ busy: true })
      work().then(
        (text) => setState({ text }),
        (error: unknown) => setState({ text: messageOf(error), failed: true }),
      )
    },
  }
}
