/** The routes behind the settings page: vision assist and storage. */
import * as z from 'zod'
import type { AttachmentPreferences, StorageTotals } from '#native'
import { attachmentPreferences } from '../config/attachments.ts'
import { askAbout, storeImage, type VisionModel, visionModels } from '../host/attachments/vision.ts'
import { jsonBody, type Route } from './route.ts'

/** What `GET attachments/settings` answers. */
export interface SettingsListing {
  preferences: AttachmentPreferences
  totals: StorageTotals
  models: VisionModel[]
}

/** A red square, 64 pixels wide. */
const TEST_IMAGE =
  'iVBORw0KGgoAAAANSUhEUgAAAEAAAABAAQMAAACQp+OdAAAAA1BMVEX/AAAZ4gk3AAAAD0lEQVR42mNgGAWjgHwAAAJAAAHgTR1EAAAAAElFTkSuQmCC'
const TEST_QUESTION = 'What colour is this image? Answer in one word.'
const TEST_TIMEOUT_MS = 60_000

const { maxAgeDays, maxCacheBytes, gcIntervalHours } = attachmentPreferences.shape
/** Without their defaults, so that a key that is left out stays as it is. */
const changes = attachmentPreferences
  .extend({
    maxAgeDays: maxAgeDays.unwrap(),
    maxCacheBytes: maxCacheBytes.unwrap(),
    gcIntervalHours: gcIntervalHours.unwrap(),
  })
  .partial()
  .strict()

export const attachmentSettingRoutes: Route[] = [
  {
    method: 'GET',
    path: 'attachments/settings',
    handle: (exchange): Promise<SettingsListing> =>
      exchange.book.withCall(exchange, async (store, call) => ({
        preferences: await store.attachmentPreferences(call),
        totals: await store.attachmentTotals(call),
        models: await visionModels(exchange.host.context),
      })),
  },
  {
    method: 'PUT',
    path: 'attachments/settings',
    async handle(exchange) {
      const wanted = await jsonBody(exchange, changes)
      return exchange.book.withCall(exchange, (store, call) => store.saveAttachmentPreferences(wanted, call))
    },
  },
  {
    method: 'POST',
    path: 'attachments/cleanup',
    handle: (exchange) => exchange.book.withCall(exchange, (store, call) => store.cleanUpAttachments(call)),
  },
  {
    method: 'POST',
    path: 'attachments/vision-test',
    async handle(exchange) {
      const route = await jsonBody(exchange, z.object({ provider: z.string(), model: z.string() }))
      const picture = { data: Buffer.from(TEST_IMAGE, 'base64'), mediaType: 'image/png', name: 'test.png' }
      const signal = AbortSignal.any([exchange.signal, AbortSignal.timeout(TEST_TIMEOUT_MS)])
      const image = await storeImage(exchange.host.context, picture)
      return { answer: await askAbout({ ...exchange, signal }, route, image, TEST_QUESTION) }
    },
  },
]
