/** The paperclip in the composer, and the sheet that covers the page while files are dragged over it. */
import { type ChangeEvent, type ReactNode, useRef } from 'react'
import { createPortal } from 'react-dom'
import { composerBox } from '../host/probes.ts'
import { useStrings } from '../strings.ts'
import { formatBytes } from '../ui/bytes.ts'
import { Icon, IconButton } from '../ui/icon.tsx'
import type { RailProps } from './draft.ts'
import { useComposerKeys, useDrop } from './intake.ts'
import { STRINGS } from './strings.ts'

export function Picker(props: RailProps): ReactNode {
  const t = useStrings(STRINGS)
  const { rail } = props
  const chooser = useRef<HTMLInputElement>(null)
  const hovering = useDrop(rail)
  useComposerKeys(props)

  function take({ target }: ChangeEvent<HTMLInputElement>): void {
    void rail.add([...(target.files ?? [])])
    // Otherwise picking the same file again would be no change.
    target.value = ''
    composerBox()?.focus()
  }

  const sheet = (
    <div className="sb-drop" role="status">
      <div>
        <Icon name="attach" size={36} />
        <strong>{t.drop}</strong>
        {t.limits(rail.limits.maxFilesPerBatch, formatBytes(rail.limits.maxFileBytes))}
      </div>
    </div>
  )
  return (
    <>
      <IconButton icon="attach" label={t.attach} className="sb-attach" onClick={() => chooser.current?.click()} />
      <input ref={chooser} type="file" multiple hidden onChange={take} />
      {hovering && createPortal(sheet, document.body)}
    </>
  )
}
