/** The rail as it is shown, above the composer. */
import { type ReactNode, useEffect } from 'react'
import { useWatched } from '../host/page.tsx'
import { composerBox } from '../host/probes.ts'
import { useStrings } from '../strings.ts'
import { formatBytes } from '../ui/bytes.ts'
import { Icon, IconButton } from '../ui/icon.tsx'
import { draftForFiles, hasOnlyFiles, type RailProps, undoPaste } from './draft.ts'
import { Face } from './face.tsx'
import type { Chip } from './rail.ts'
import { STRINGS } from './strings.ts'
import { downloadUrl } from './transfer.ts'

/** The button that was used is about to vanish, so the focus goes back to the text. */
function thenType(action: () => unknown): () => void {
  return () => {
    action()
    composerBox()?.focus()
  }
}

function ChipView({ chip, ...props }: RailProps & { chip: Chip }): ReactNode {
  const t = useStrings(STRINGS)
  const { rail } = props
  const { name, status, id } = chip
  const size = formatBytes(chip.size)
  const detail = { uploading: `${Math.floor(chip.progress * 100)}% · ${size}`, done: size, failed: t.failed }[status]
  return (
    <li className="sb-file sb-chip" data-status={status} title={status === 'failed' ? chip.error : name}>
      <Face name={name} mediaType={chip.mediaType} source={chip.file ?? (id && downloadUrl(rail.sessionId, id))} />
      <span className="sb-file-text">
        <span className="sb-ellipsis">{name}</span>
        <span className="sb-file-detail">
          {detail}
          {chip.paste && (
            <button
              type="button"
              className="sb-chip-undo"
              title={t.undoHint}
              onClick={thenType(() => undoPaste(props, chip))}
            >
              {t.undo}
            </button>
          )}
        </span>
      </span>
      {status === 'failed' && (
        <button
          type="button"
          className="sb-chip-retry"
          aria-label={t.retry(name)}
          onClick={thenType(() => rail.retry(chip))}
        />
      )}
      <IconButton
        icon="close"
        label={status === 'uploading' ? t.cancel(name) : t.remove(name)}
        onClick={thenType(() => rail.remove(chip))}
      />
      {status === 'uploading' && (
        <progress className="sb-chip-progress" value={chip.progress} aria-label={t.uploading(name)} />
      )}
    </li>
  )
}

/** Asks the host for the rail whenever a message may have taken files from it, or given some back. */
function useFreshRail({ rail, session, input }: RailProps, hasFiles: boolean): void {
  const transcript = hasFiles && `${session?.nodes?.length} ${input?.draft === ''}`
  const activity = `${session?.running} ${session?.queue?.length} ${transcript}`
  useEffect(() => {
    const refresh = (): void => void rail.refresh()
    refresh()
    window.addEventListener('focus', refresh)
    return () => window.removeEventListener('focus', refresh)
  }, [rail, activity])
}

export function Dock(props: RailProps): ReactNode {
  const t = useStrings(STRINGS)
  const { rail, session, inputActions } = props
  const { chips, queued, awaited, problem } = useWatched(rail)
  useFreshRail(props, chips.length + queued.length > 0)

  const isAwaited = chips.some(({ id = '', status }) => status === 'uploading' && awaited.includes(id))
  const queuedNames = session?.queue?.length ? queued.map(({ name }) => name) : []
  const note = isAwaited ? t.awaited : queuedNames.length > 0 && t.queued(queuedNames)
  if (chips.length === 0 && !note && !problem) return null

  function sendFiles(): void {
    draftForFiles(props)
    inputActions?.submit()
  }

  return (
    <section className="sb-rail" aria-label={t.rail}>
      {problem && (
        <div className="sb-rail-note sb-rail-problem" role="alert">
          <Icon name="warning" />
          <span>{problem}</span>
          <IconButton icon="close" label={t.dismiss} onClick={thenType(() => rail.tell())} />
        </div>
      )}
      {note && (
        <div className="sb-rail-note" role="status">
          <Icon name="attach" size={14} />
          <span className="sb-ellipsis">{note}</span>
        </div>
      )}
      {chips.length > 0 && (
        <div className="sb-rail-row">
          <ul className="sb-files">
            {chips.map((chip) => (
              <ChipView key={chip.key} chip={chip} {...props} />
            ))}
          </ul>
          {hasOnlyFiles(props) && (
            <button type="button" className="sb-button" onClick={thenType(sendFiles)}>
              {t.send}
            </button>
          )}
          <span className="sb-spoken" role="status">
            {!rail.isBusy && t.ready(chips.filter(({ status }) => status === 'done').length)}
          </span>
        </div>
      )}
    </section>
  )
}
