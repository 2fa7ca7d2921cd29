/** The files of a sent message, shown under it. They are read from its notice, which a fork and a restart keep. */
import { type ReactNode, useEffect, useState } from 'react'
import { type NoticedFile, readNotice } from '../../plugin/host/attachments/notice.ts'
import type { UserMessage } from '../../plugin/host/types.ts'
import type { TranscriptRow } from '../host/page.tsx'
import { useStrings } from '../strings.ts'
import { formatBytes } from '../ui/bytes.ts'
import { Icon } from '../ui/icon.tsx'
import { Face } from './face.tsx'
import { STRINGS } from './strings.ts'
import { downloadUrl } from './transfer.ts'

/** Whether the host says that it no longer has a file. Any other failure leaves the link to be tried. */
function useIsGone(url: string): boolean {
  const [gone, setGone] = useState(false)
  useEffect(() => {
    const left = new AbortController()
    fetch(url, { method: 'HEAD', signal: left.signal }).then(
      ({ status }) => setGone(status === 404),
      () => {},
    )
    return () => left.abort()
  }, [url])
  return gone
}

function Bubble({ file, sessionId }: { file: NoticedFile; sessionId?: string }): ReactNode {
  const t = useStrings(STRINGS)
  const { name } = file
  const url = downloadUrl(sessionId, file.attachment_id, name)
  const gone = useIsGone(url)
  const link = gone ? { title: name } : { href: url, download: name, title: t.download(name) }
  return (
    <li>
      <a className="sb-file sb-bubble" {...link}>
        <Face name={name} mediaType={file.type} source={url} />
        <span className="sb-file-text">
          <span className="sb-ellipsis">{name}</span>
          <span className="sb-file-detail">{gone ? t.gone : formatBytes(file.size)}</span>
        </span>
        {!gone && <Icon name="download" />}
      </a>
    </li>
  )
}

function Bubbles({ data, sessionId }: { data: NoticedFile[]; sessionId?: string }): ReactNode {
  return (
    <ul className="sb-files sb-bubbles" aria-label={useStrings(STRINGS).rail}>
      {data.map((file, index) => (
        <Bubble key={index} file={file} sessionId={sessionId} />
      ))}
    </ul>
  )
}

export const bubbles: TranscriptRow<NoticedFile[]> = {
  kind: 'sourcebook-attachments',
  offset: -0.5,
  read({ type, data }) {
    const message = data as Partial<UserMessage>
    if (type !== 'user/message' || !message.source) return undefined
    const files = readNotice(message as UserMessage).filter(({ via }) => via !== 'host')
    return files.length > 0 ? files : undefined
  },
  View: Bubbles,
}
