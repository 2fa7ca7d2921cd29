/** The small square that stands for a file: a thumbnail of a picture, or else its extension. */
import { type ReactNode, useEffect, useState } from 'react'
import { Icon } from '../ui/icon.tsx'

/** Twice the size at which it is shown. */
const THUMBNAIL_PIXELS = 72

/** Extensions by the colour that their kind of file usually has. */
const TINTS = { red: /^pdf$/, blue: /^(docx?|odt|rtf|wps)$/, green: /^(xlsx?|ods|csv|tsv)$/, orange: /^(pptx?|odp)$/ }

/** Pictures are decoded one at a time: twenty photos at once would take a gigabyte. */
let lastThumbnail: Promise<unknown> = Promise.resolve()

/** Only the thumbnail stays in memory. */
async function makeThumbnail(source: File | string, signal: AbortSignal): Promise<string> {
  signal.throwIfAborted()
  const blob = typeof source === 'string' ? await (await fetch(source, { signal })).blob() : source
  const bitmap = await createImageBitmap(blob)
  const side = Math.min(bitmap.width, bitmap.height)
  const canvas = Object.assign(document.createElement('canvas'), { width: THUMBNAIL_PIXELS, height: THUMBNAIL_PIXELS })
  const pen = canvas.getContext('2d')
  if (pen) pen.imageSmoothingQuality = 'high'
  pen?.drawImage(
    bitmap,
    (bitmap.width - side) / 2,
    (bitmap.height - side) / 2,
    side,
    side,
    0,
    0,
    canvas.width,
    canvas.height,
  )
  bitmap.close()
  return canvas.toDataURL()
}

interface FaceProps {
  name: string
  mediaType: string
  /** The file, or its address. */
  source?: File | string
}

export function Face({ name, mediaType, source }: FaceProps): ReactNode {
  const [thumbnail, setThumbnail] = useState<string>()
  const picture = /^image\/(?!svg)/.test(mediaType) ? source : undefined

  useEffect(() => {
    if (!picture) return
    const gone = new AbortController()
    // A picture that the browser cannot decode keeps its extension.
    lastThumbnail = lastThumbnail.then(() => makeThumbnail(picture, gone.signal)).then(setThumbnail, () => {})
    return () => gone.abort()
  }, [picture])

  if (thumbnail) return <img className="sb-face" src={thumbnail} alt="" draggable={false} />
  const extension = /.\.([a-z0-9]{1,4})$/i.exec(name)?.[1]?.toLowerCase()
  const tint = Object.entries(TINTS).find(([, pattern]) => pattern.test(extension ?? ''))?.[0]
  return (
    <span className="sb-face" data-tint={tint} aria-hidden="true">
      {extension ?? <Icon name="file" />}
    </span>
  )
}
