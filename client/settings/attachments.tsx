/** The sections of the settings page that belong to attachments: vision assist and storage. */
import { type FocusEvent, type ReactNode, useRef } from 'react'
import type { AttachmentPreferences, CleanupReport } from '#native'
import type { SettingsListing } from '../../plugin/http/attachment-settings.ts'
import { api } from '../api.ts'
import { useWatched } from '../host/page.tsx'
import { hostLocale } from '../host/probes.ts'
import { useStrings } from '../strings.ts'
import { formatBytes } from '../ui/bytes.ts'
import { Failure, Loading } from '../ui/notice.tsx'
import { useApi } from '../use-api.ts'
import { Row, Section, useAction } from './layout.tsx'
import { STRINGS } from './strings.ts'

const MEGABYTE = 1024 * 1024
const MAX_ANSWER_LENGTH = 200

interface SectionProps extends SettingsListing {
  /** Calls a route that changes something, then loads the settings again. */
  change<Value>(path: string, method: 'PUT' | 'POST', body?: unknown): Promise<Value>
}

function Vision({ preferences: { provider = '', model = '' }, models, change }: SectionProps): ReactNode {
  const t = useStrings(STRINGS)
  const action = useAction()
  const isChosen = (one: { provider: string; model: string }): boolean =>
    one.provider === provider && one.model === model
  // A model that was chosen stays in the list after its provider has dropped it, so that the list tells the truth.
  const lapsed = model && !models.some(isChosen) ? [{ provider, model, label: `${provider} · ${model}` }] : []
  const choices = [{ provider: '', model: '', label: t.automatic }, ...models, ...lapsed]
  const tested = model ? { provider, model } : models[0]

  const choose = (index: number): void =>
    action.run(async () => {
      await change('settings', 'PUT', { provider: choices[index]?.provider, model: choices[index]?.model })
      return t.saved
    })
  const test = (): void =>
    action.run(async () => {
      const { answer } = await api<{ answer: string }>('attachments/vision-test', { method: 'POST', body: tested })
      return t.tested(answer.slice(0, MAX_ANSWER_LENGTH))
    })

  return (
    <Section title={t.vision} intro={t.visionIntro}>
      <Row label={t.model} hint={model ? t.chosenHint : models.length > 0 ? t.automaticHint : t.noModels}>
        <select
          className="sb-field"
          aria-label={t.model}
          value={Math.max(0, choices.findIndex(isChosen))}
          onChange={({ target }) => choose(Number(target.value))}
        >
          {choices.map(({ label }, index) => (
            <option key={index} value={index}>
              {label}
            </option>
          ))}
        </select>
        <button type="button" className="sb-button" disabled={!tested || action.busy} onClick={test}>
          {action.busy ? t.testing : t.test}
        </button>
      </Row>
      {action.outcome}
    </Section>
  )
}

interface LimitProps {
  label: string
  hint?: string
  unit: string
  /** 0 is off. */
  value: number
  onChange(value: number): void
}

/** Saves when the field is left, never while a number is half typed. */
function Limit({ label, hint, unit, value, onChange }: LimitProps): ReactNode {
  const t = useStrings(STRINGS)
  function save({ target }: FocusEvent<HTMLInputElement>): void {
    if (target.reportValidity() && Number(target.value) !== value) onChange(Number(target.value))
  }
  return (
    <Row label={label} hint={hint}>
      <label className="sb-field">
        <input
          type="number"
          min={0}
          step="any"
          aria-label={`${label} (${unit})`}
          placeholder={t.off}
          defaultValue={value || ''}
          onBlur={save}
          onKeyDown={({ key, currentTarget }) => key === 'Enter' && currentTarget.blur()}
        />
        {unit}
      </label>
    </Row>
  )
}

function Storage({ preferences, totals, change }: SectionProps): ReactNode {
  const t = useStrings(STRINGS)
  const locale = useWatched(hostLocale)
  const action = useAction()
  const { maxAgeDays = 0, maxCacheBytes = 0, gcIntervalHours = 0 } = preferences
  const lastRun =
    totals.cleanedAt && new Date(totals.cleanedAt).toLocaleString(locale, { dateStyle: 'medium', timeStyle: 'short' })

  const save = (changes: AttachmentPreferences): void =>
    action.run(() => change('settings', 'PUT', changes).then(() => t.saved))
  const cleanUp = (): void =>
    action.run(async () => {
      const { removed, freedBytes } = await change<CleanupReport>('cleanup', 'POST')
      return t.cleaned(removed, formatBytes(freedBytes))
    })

  return (
    <Section title={t.storage} intro={t.storageIntro}>
      <Limit label={t.maxAge} unit={t.days} value={maxAgeDays} onChange={(days) => save({ maxAgeDays: days })} />
      <Limit
        label={t.maxSize}
        hint={t.maxSizeHint}
        unit="MB"
        value={Number((maxCacheBytes / MEGABYTE).toPrecision(6))}
        onChange={(megabytes) => save({ maxCacheBytes: Math.ceil(megabytes * MEGABYTE) })}
      />
      <Limit
        label={t.interval}
        hint={lastRun ? t.lastRun(lastRun) : undefined}
        unit={t.hours}
        value={gcIntervalHours}
        onChange={(hours) => save({ gcIntervalHours: hours })}
      />
      <Row label={t.stored} hint={t.totals(totals.files, formatBytes(totals.bytes), formatBytes(totals.textBytes))}>
        <button type="button" className="sb-button" onClick={cleanUp}>
          {t.cleanUp}
        </button>
      </Row>
      {action.outcome}
    </Section>
  )
}

export function AttachmentSettings(): ReactNode {
  const { value, error, reload } = useApi<SettingsListing>('attachments/settings')
  const lastChange = useRef<Promise<unknown>>()

  /** In turn, so that "clean up now" follows the rule that leaving a field has just saved. */
  function change<Value>(path: string, method: 'PUT' | 'POST', body?: unknown): Promise<Value> {
    const send = (): Promise<Value> => api<Value>(`attachments/${path}`, { method, body })
    return (lastChange.current = Promise.allSettled([lastChange.current]).then(send).finally(reload))
  }

  if (error) return <Failure error={error} onRetry={reload} />
  if (!value) return <Loading />
  return (
    <>
      <Vision {...value} change={change} />
      <Storage {...value} change={change} />
    </>
  )
}
