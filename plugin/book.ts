/** An open Sourcebook: the configuration, the store, and the one way that a tool is run. */
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import type { Call, Store } from '#native'
import { attachmentSettings } from './config/attachments.ts'
import { citationSettings } from './config/citations.ts'
import { type Config, parseConfig, type Part, PARTS } from './config/index.ts'
import { knowledgeSettings } from './config/knowledge.ts'
import { webSettings } from './config/search.ts'
import { sessionSettings } from './config/sessions.ts'
import { SourcebookError } from './errors.ts'
import { toolsOf } from './features/index.ts'
import { loadNative, type Native } from './native.ts'
import { parseArguments } from './schema.ts'
import type { CallOptions, Tool } from './tool.ts'

/** `DSH_HOME`, as the host finds it. */
function resolveHome(home = process.env.DSH_HOME): string {
  return resolve(home?.trim() ? home.replace(/^~(?=$|[\\/])/, homedir) : join(homedir(), '.dsh'))
}

export class Book {
  readonly home: string
  readonly config: Config
  /** Why each part that should be on is off. */
  readonly problems: Map<Part, SourcebookError>
  readonly #tools = new Map(PARTS.flatMap((part) => toolsOf(part).map((tool) => [tool.name, { tool, part }] as const)))
  #addon: { native: Native; store: Store } | SourcebookError

  /** Never rejects: a bad configuration or a missing binary is reported by the calls that it affects. */
  static async open(home: string | undefined, config: unknown): Promise<Book> {
    return new Book(resolveHome(home), config, await loadNative().catch((error: SourcebookError) => error))
  }

  private constructor(home: string, input: unknown, native: Native | SourcebookError) {
    const { config, mistakes } = parseConfig(input)
    this.home = home
    this.config = config
    this.problems = mistakes
    if (native instanceof SourcebookError) {
      this.#addon = native
      for (const part of PARTS) if (config[part].enabled) mistakes.set(part, native)
      return
    }
    const store = new native.Store({
      home,
      parser: { program: process.execPath, args: [fileURLToPath(new URL('parser.js', import.meta.url))] },
      knowledge: knowledgeSettings(config.knowledge),
      sessions: sessionSettings(config.knowledge),
      web: webSettings(config.search),
      attachments: attachmentSettings(config.attachments),
      citations: citationSettings(config.citations),
    })
    this.#addon = { native, store }
  }

  #loaded(): { native: Native; store: Store } {
    if (this.#addon instanceof SourcebookError) throw this.#addon
    return this.#addon
  }

  /** The addon's exports. Throws when it did not load or the book is closed. */
  get native(): Native {
    return this.#loaded().native
  }

  /** Throws when the addon did not load or the book is closed. */
  get store(): Store {
    return this.#loaded().store
  }

  /** Whether a part is switched on and able to work. */
  isOn(part: Part): boolean {
    return this.config[part].enabled && !this.problems.has(part)
  }

  /** Throws the reason why a part is off, if it is. */
  require(part: Part): void {
    if (this.isOn(part)) return
    throw (
      this.problems.get(part) ??
      new SourcebookError('DISABLED', `the ${part} part is switched off. Set ${part}.enabled to true to use it.`)
    )
  }

  /** Runs store work as `caller`, cancelled by `signal`. */
  async withCall<T>({ caller, signal }: CallOptions, work: (store: Store, call: Call) => Promise<T>): Promise<T> {
    const { store } = this
    const call = store.begin(caller)
    const cancel = (): void => call.cancel()
    if (signal?.aborted) cancel()
    signal?.addEventListener('abort', cancel)
    try {
      return await work(store, call)
    } finally {
      signal?.removeEventListener('abort', cancel)
    }
  }

  /** The tool of that name, if its part is on. */
  tool(name: string): Tool {
    const found = this.#tools.get(name)
    if (!found) {
      const names = [...this.#tools.keys()].join(', ')
      throw new SourcebookError('UNKNOWN_TOOL', `there is no tool ${JSON.stringify(name)}. The tools are ${names}.`)
    }
    this.require(found.part)
    return found.tool
  }

  /** Checks the arguments and runs a tool. */
  async run(name: string, args: unknown, options: CallOptions): Promise<unknown> {
    const tool = this.tool(name)
    const checked = parseArguments(tool.schema, args)
    return this.withCall(options, (store, call) => tool.run(checked, { ...options, book: this, store, call }))
  }

  /** Cancels running calls, waits for them to stop, and releases the store. */
  async close(): Promise<void> {
    const addon = this.#addon
    if (addon instanceof SourcebookError) return
    this.#addon = new SourcebookError('CLOSED', 'this Sourcebook is closed. Open it again.')
    await addon.store.close()
  }
}
