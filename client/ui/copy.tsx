/** A button that copies text. */
import { type MouseEvent, type ReactNode, useEffect, useState } from 'react'
import { defineStrings, useStrings } from '../strings.ts'
import { IconButton } from './icon.tsx'

const STRINGS = defineStrings({
  en: { copied: 'Copied', failed: 'The browser did not allow copying' },
  zh: { copied: '已复制', failed: '浏览器不允许复制' },
})

/** A page served over plain HTTP from a server has no `navigator.clipboard`, so this uses the copy command. */
function copy(text: string): boolean {
  const fill = (event: ClipboardEvent): void => {
    event.preventDefault()
    event.clipboardData?.setData('text/plain', text)
  }
  document.addEventListener('copy', fill)
  const done = document.execCommand('copy')
  document.removeEventListener('copy', fill)
  return done
}

export function CopyButton({ text, label }: { text: string; label: string }): ReactNode {
  const t = useStrings(STRINGS)
  const [outcome, setOutcome] = useState<'copied' | 'failed'>()
  useEffect(() => {
    const timer = outcome && setTimeout(() => setOutcome(undefined), 2000)
    return () => clearTimeout(timer)
  }, [outcome])

  async function onClick(event: MouseEvent): Promise<void> {
    event.stopPropagation()
    const written = await navigator.clipboard?.writeText(text).then(
      () => true,
      () => false,
    )
    setOutcome(written || copy(text) ? 'copied' : 'failed')
  }

  const icon = outcome === undefined ? 'copy' : outcome === 'copied' ? 'check' : 'warning'
  return (
    <>
      <IconButton icon={icon} label={label} onClick={(event) => void onClick(event)} />
      <span className="sb-spoken" role="status">
        {outcome && t[outcome]}
      </span>
    </>
  )
}
