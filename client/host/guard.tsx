/** Keeps our faults out of the host's page. */
import { Component, type ReactNode } from 'react'

/** Writes a fault of ours to the console. */
export function report(what: string, error: unknown): void {
  console.error(`[sourcebook] ${what}`, error)
}

/** Runs code that the host calls, or that must not stop what follows it. A throw gives `undefined`. */
export function guarded<Value>(what: string, work: () => Value): Value | undefined {
  try {
    return work()
  } catch (error) {
    report(what, error)
    return undefined
  }
}

/** Shows `fallback` in place of children that fail to render. */
export class Boundary extends Component<{ children: ReactNode; fallback?: ReactNode }, { failed: boolean }> {
  override state = { failed: false }

  static getDerivedStateFromError(): { failed: boolean } {
    return { failed: true }
  }

  override componentDidCatch(error: unknown): void {
    report('a view failed', error)
  }

  override render(): ReactNode {
    return this.state.failed ? this.props.fallback : this.props.children
  }
}
