/** What the rail does to the composer's draft. */
import type { ComposerProps } from '../host/probes.ts'
import { currentStrings } from '../strings.ts'
import type { Chip, Paste, Rail, RailState } from './rail.ts'
import { STRINGS } from './strings.ts'

/** A session's rail, with the composer that it belongs to. */
export interface RailProps extends ComposerProps {
  rail: Rail
}

/** The files that a message sent now would take. */
export function sendable({ chips, awaited }: RailState): Chip[] {
  return chips.filter(({ status, id = '' }) => status !== 'failed' && !awaited.includes(id))
}

/** Whether there are files to send and no text, which the host would refuse. */
export function hasOnlyFiles({ rail, input }: RailProps): boolean {
  return input?.draft?.trim() === '' && sendable(rail.get()).length > 0
}

/** Gives a message of files alone the text that the host needs. */
export function draftForFiles({ rail, inputActions }: RailProps): void {
  inputActions?.setDraft(currentStrings(STRINGS).filesOnly(sendable(rail.get()).length))
}

/** Puts a long paste where it would have gone, had it not become a file. */
export function pasteInline({ input, inputActions }: RailProps, { text, at }: Paste): void {
  const draft = input?.draft ?? ''
  inputActions?.setDraft(draft.slice(0, at) + text + draft.slice(at))
}

/** Turns a pasted file back into text. */
export function undoPaste(props: RailProps, chip: Chip): void {
  if (chip.paste) pasteInline(props, chip.paste)
  void props.rail.remove(chip)
}
