/** A modal layer over the page. The browser keeps focus inside it, and gives focus back afterwards. */
import { type KeyboardEvent, type ReactNode, useLayoutEffect, useRef } from 'react'
import { createPortal } from 'react-dom'

interface DialogProps {
  label: string
  /** Replaces the look of a centred sheet. */
  className?: string
  /** Called on a click outside it, and on Esc. */
  onClose(): void
  /** Called on Esc instead, for a dialog that has an inner layer to close first. */
  onEscape?(): void
  children: ReactNode
}

export function Dialog({
  label,
  className = 'sb-dialog',
  onClose,
  onEscape = onClose,
  children,
}: DialogProps): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null)
  useLayoutEffect(() => {
    const element = dialog.current
    element?.showModal()
    return () => element?.close()
  }, [])

  function onKeyDown(event: KeyboardEvent): void {
    // The host's shortcuts belong to the page behind.
    event.stopPropagation()
    if (event.key !== 'Escape' || event.nativeEvent.isComposing) return
    event.preventDefault()
    onEscape()
  }

  return createPortal(
    <dialog
      ref={dialog}
      className={className}
      aria-label={label}
      onKeyDown={onKeyDown}
      onCancel={onClose}
      onPointerDown={(event) => event.target === event.currentTarget && onClose()}
    >
      {children}
    </dialog>,
    document.body,
  )
}
