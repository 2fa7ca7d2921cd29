/** One session's rail. The host knows which files are on it; the page adds those that are still on their way. */
import type { Attachment, Unsent } from '#native'
import { describeError, messageOf } from '../../plugin/errors.ts'
import type { Uploader } from '../../plugin/http/attachments.ts'
import { api } from '../api.ts'
import type { Disposer, Watched } from '../host/probes.ts'
import { currentStrings } from '../strings.ts'
import { formatBytes } from '../ui/bytes.ts'
import { STRINGS } from './strings.ts'
import { downloadUrl, sendFile } from './transfer.ts'

/** A browser opens six connections to a host, and the page needs some for itself. */
const PARALLEL_UPLOADS = 3

/** A long paste that became a file. */
export interface Paste {
  text: string
  /** Where in the draft it would have gone, in UTF-16 units. */
  at: number
}

export interface Chip {
  key: number
  name: string
  size: number
  mediaType: string
  status: 'uploading' | 'done' | 'failed'
  /** The share that is uploaded, from 0 to 1. */
  progress: number
  /** Known once the host has held a place for the file. */
  id?: string
  /** Absent for a file that an earlier page uploaded. */
  file?: File
  paste?: Paste
  error?: string
}

export interface RailState extends Omit<Unsent, 'files'> {
  chips: Chip[]
  /** Why the last thing that the user tried did not work. */
  problem?: string
}

export class Rail implements Watched<RailState> {
  readonly sessionId: string
  readonly limits: Uploader
  #state: RailState = { chips: [], queued: [], awaited: [] }
  readonly #listeners = new Set<() => void>()
  readonly #uploads = new Map<number, AbortController>()
  readonly #waiting: (() => Promise<void>)[] = []
  /** Ids that are being withdrawn, which a listing may still hold. */
  readonly #leaving = new Set<string>()
  #running = 0
  #keys = 0
  #listings = 0

  constructor(sessionId: string, limits: Uploader) {
    this.sessionId = sessionId
    this.limits = limits
  }

  get = (): RailState => this.#state

  subscribe = (onChange: () => void): Disposer => {
    this.#listeners.add(onChange)
    return () => this.#listeners.delete(onChange)
  }

  /** Whether leaving the page would lose a file. */
  get isBusy(): boolean {
    return this.#state.chips.some(({ status }) => status === 'uploading')
  }

  #set(change: Partial<RailState>): void {
    this.#state = { ...this.#state, ...change }
    for (const listener of this.#listeners) listener()
  }

  /** Says whether the chip is still on the rail. */
  #update(key: number, change: Partial<Chip>): boolean {
    this.#set({ chips: this.#state.chips.map((chip) => (chip.key === key ? { ...chip, ...change } : chip)) })
    return this.#state.chips.some((chip) => chip.key === key)
  }

  #drop(gone: Chip[]): void {
    this.#set({ chips: this.#state.chips.filter((chip) => !gone.some(({ key }) => key === chip.key)) })
  }

  /** Shows a problem, or with none hides the last. */
  tell(problem?: string): void {
    this.#set({ problem })
  }

  /** Asks the host what is on the rail. If it does not answer, the rail stays as it is. */
  async refresh(): Promise<void> {
    const listing = ++this.#listings
    const unsent = await api<Unsent>('attachments/rail', { query: { sessionId: this.sessionId } }).catch(() => {})
    if (!unsent || listing !== this.#listings) return
    const { files, queued, awaited } = unsent
    const isListed = ({ id }: Chip): boolean => files.some(({ attachmentId }) => attachmentId === id)
    const kept = this.#state.chips.filter((chip) => chip.status !== 'done' || isListed(chip))
    const isNew = ({ attachmentId: id }: Attachment): boolean =>
      !this.#leaving.has(id) && kept.every((chip) => chip.id !== id)
    const added = files.filter(isNew).map(({ attachmentId: id, name, size, mediaType }): Chip => {
      return { key: ++this.#keys, id, name, size, mediaType, status: 'done', progress: 1 }
    })
    this.#set({ chips: [...kept, ...added], queued, awaited })
  }

  /** Adds a batch of files, or refuses it whole and says why. An empty file is refused alone. */
  async add(batch: File[], paste?: Paste): Promise<boolean> {
    const t = currentStrings(STRINGS)
    const empty = batch.filter(({ size }) => size === 0).map(({ name }) => name)
    const chips = batch
      .filter(({ size }) => size > 0)
      .map((file): Chip => {
        const { name, size, type: mediaType } = file
        return { key: ++this.#keys, name, size, mediaType, status: 'uploading', progress: 0, file, paste }
      })
    this.#set({ chips: [...this.#state.chips, ...chips], problem: empty.length > 0 ? t.empty(empty) : undefined })
    const accepted = chips.length === 0 || (await this.#start(chips))
    if (!accepted) this.#drop(chips)
    return accepted
  }

  /** Uploads a failed file again. */
  async retry(chip: Chip): Promise<void> {
    this.#update(chip.key, { status: 'uploading', progress: 0, id: undefined })
    this.tell()
    if (!(await this.#start([chip]))) this.#update(chip.key, { status: 'failed' })
  }

  /** Takes a file off the rail, or stops its upload. */
  async remove(chip: Chip): Promise<void> {
    this.#drop([chip])
    this.tell()
    // The host hears first, so that it does not take the broken connection for a failure.
    if (chip.id) await this.#withdraw(chip.id, chip.status === 'done')
    this.#uploads.get(chip.key)?.abort()
  }

  /** Frees the places of the files that a closing page will never send. */
  abandon(): void {
    for (const { id, status, progress } of this.#state.chips) {
      if (!id || status !== 'uploading' || progress > 0) continue
      fetch(downloadUrl(this.sessionId, id), { method: 'DELETE', keepalive: true }).catch(() => {})
    }
  }

  async #withdraw(id: string, mustSucceed = false): Promise<void> {
    this.#leaving.add(id)
    await api(`attachments/${id}`, { method: 'DELETE', query: { sessionId: this.sessionId } }).catch((error) => {
      if (mustSucceed && describeError(error).code !== 'NOT_FOUND') this.tell(messageOf(error))
    })
    this.#leaving.delete(id)
    void this.refresh()
  }

  /** Has the host hold a place for each file, so that a message sent now takes them all. False if it refuses. */
  async #start(chips: Chip[]): Promise<boolean> {
    const request = {
      query: { sessionId: this.sessionId },
      body: { files: chips.map(({ name, size }) => ({ name, size })) },
    }
    try {
      const { ids } = await api<{ ids: string[] }>('attachments/batch', { method: 'POST', ...request })
      for (const [index, chip] of chips.entries()) this.#enqueue(chip, ids[index] ?? '')
    } catch (error) {
      const refusal = this.#refusal(describeError(error).code, chips)
      this.tell(refusal ?? messageOf(error))
      if (refusal) return false
      for (const { key } of chips) this.#update(key, { status: 'failed', error: messageOf(error) })
    }
    return true
  }

  #refusal(code: string, chips: Chip[]): string | undefined {
    const t = currentStrings(STRINGS)
    const { maxFileBytes, maxFilesPerBatch, maxBatchBytes } = this.limits
    if (code === 'TOO_MANY') return t.tooMany(maxFilesPerBatch)
    if (code !== 'TOO_LARGE') return undefined
    const giant = chips.find(({ size }) => size > maxFileBytes)
    return giant ? t.tooLarge(giant.name, formatBytes(maxFileBytes)) : t.batchTooLarge(formatBytes(maxBatchBytes))
  }

  #enqueue({ key, file }: Chip, id: string): void {
    if (!file || !this.#update(key, { id })) return void this.#withdraw(id)
    this.#waiting.push(() => this.#upload(key, file, id))
    if (this.#running < PARALLEL_UPLOADS) void this.#work()
  }

  async #work(): Promise<void> {
    this.#running++
    for (let upload = this.#waiting.shift(); upload; upload = this.#waiting.shift()) await upload()
    this.#running--
  }

  async #upload(key: number, file: File, id: string): Promise<void> {
    if (!this.#update(key, { progress: 0 })) return
    const cancel = new AbortController()
    this.#uploads.set(key, cancel)
    try {
      const onProgress = (progress: number): void => void this.#update(key, { progress })
      const stored = await sendFile(file, { sessionId: this.sessionId, id }, cancel.signal, onProgress)
      const { attachmentId, name, mediaType } = stored
      if (this.#update(key, { status: 'done', id: attachmentId, name, mediaType })) void this.refresh()
      else await this.#withdraw(attachmentId)
    } catch (error) {
      if (this.#update(key, { status: 'failed', error: messageOf(error) })) this.tell(messageOf(error))
      // A request that never reached the host leaves its place held, and a message waiting for it.
      if (describeError(error).code === 'UNREACHABLE') await this.#withdraw(id)
    } finally {
      this.#uploads.delete(key)
    }
  }
}
