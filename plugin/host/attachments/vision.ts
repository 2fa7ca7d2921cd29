/** Shows pictures to models, through the host's image store and its model service. */
import type { Book } from '../../book.ts'
import { messageOf, SourcebookError } from '../../errors.ts'
import type { CallOptions } from '../../tool.ts'
import { complete } from '../models.ts'
import { type HostImage, modelRouteOf, probe, type Services } from '../probes.ts'
import type { Agent, HostContext, ModelRoute } from '../types.ts'

/** A model that takes images. */
export interface VisionModel extends ModelRoute {
  /** Its provider's name and its own, for a person. */
  label: string
}

/** The host's services for images. */
function services(host: HostContext | undefined): { images: Services['attachments']; models: Services['llm'] } {
  const [images, models] = [probe(host, 'attachments'), probe(host, 'llm')]
  if (images && models) return { images, models }
  throw new SourcebookError('VISION_UNAVAILABLE', 'only DSH can show an image to a model. Call this from a session.')
}

/** Whether an agent's model says that it takes images. One that does not would fail the turn on seeing one. */
export async function canSee(host: HostContext, agent: Agent | undefined): Promise<boolean> {
  const route = agent && modelRouteOf(agent)
  const info =
    route &&
    (await probe(host, 'llm')
      ?.resolveModelInfo(route.provider, route.model)
      .catch(() => undefined))
  return info?.inputModalities?.includes('image') ?? false
}

/** Every configured model that takes images. A provider that cannot list its models has none. */
export async function visionModels(host: HostContext | undefined): Promise<VisionModel[]> {
  const service = probe(host, 'llm')
  const lists = service
    ?.listProviders()
    .map(async (provider) =>
      (await service.listModels(provider.id).catch(() => []))
        .filter(({ inputModalities }) => inputModalities?.includes('image'))
        .map(({ id, name }) => ({ provider: provider.id, model: id, label: `${provider.name} · ${name}` })),
    )
  return (await Promise.all(lists ?? [])).flat()
}

/** The model that the user chose; failing that, one from the provider that the session's text goes to anyway. */
export async function chooseVisionModel(book: Book, options: CallOptions): Promise<ModelRoute> {
  const { provider, model } = await book.withCall(options, (store, call) => store.attachmentPreferences(call))
  if (provider && model) return { provider, model }
  const agent = options.host?.execution?.agent
  const own = agent && modelRouteOf(agent)
  const sibling = (await visionModels(options.host?.context)).find((one) => one.provider === own?.provider)
  if (sibling) return { provider: sibling.provider, model: sibling.model }
  throw new SourcebookError(
    'VISION_NOT_CONFIGURED',
    'no vision model is chosen. Ask the user to pick one under Settings > Sourcebook > Vision assist.',
  )
}

/** Hands picture bytes to the host's store. */
export async function storeImage(
  host: HostContext | undefined,
  picture: { data: Uint8Array; mediaType: string; name: string },
): Promise<HostImage> {
  const { images } = services(host)
  return images.saveImage(picture).catch((cause: unknown) => {
    const detail = `the host refused ${JSON.stringify(picture.name)}: ${messageOf(cause)}`
    throw new SourcebookError('IMAGE_REFUSED', `${detail} Copy it with place_attachment and convert it.`, { cause })
  })
}

/** Puts an attachment in the host's image store, at a size that the store takes. */
export async function saveImage(
  host: HostContext | undefined,
  book: Book,
  options: CallOptions,
  id: string,
): Promise<{ name: string; image: HostImage }> {
  const { maxImageDimension: maxSide = 2000, maxImageBytes: maxBytes = 3.5 * 2 ** 20 } =
    services(host).images.imageLimits ?? {}
  const { name, mediaType, base64 } = await book.withCall(options, (store, call) =>
    store.attachmentPicture(id, { maxSide, maxBytes }, call),
  )
  return { name, image: await storeImage(host, { data: Buffer.from(base64, 'base64'), mediaType, name }) }
}

/** Asks a model one question about one picture, outside any session. */
export async function askAbout(
  { host, signal }: CallOptions,
  route: ModelRoute,
  image: HostImage,
  question: string,
): Promise<string> {
  const content = [
    { type: 'image', attachment: image },
    { type: 'text', text: question },
  ]
  try {
    return await complete(services(host?.context).models, { ...route, signal }, content)
  } catch (cause) {
    if (signal?.aborted) throw new SourcebookError('ABORTED', 'the call was cancelled.')
    const detail = `${route.provider}/${route.model} could not look at the image (${messageOf(cause)})`
    throw new SourcebookError('VISION_FAILED', `${detail}. Check it under Settings > Sourcebook.`, { cause })
  }
}
