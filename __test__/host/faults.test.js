// Nothing of ours may stop the host: the part affected switches off, and says why and what to do.
import { cpSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, expect, test } from '@jest/globals'
import { installHost } from '../support/host.js'
import { ROOT, writeFiles } from '../support/scratch.js'
import { toolNamesOf } from '../support/tools.js'

let host
afterEach(() => host?.dispose())

const add = (spec) => host.dsh('plugin', '--profile', 'web', 'add', spec)
const status = async () => (await fetch(`${host.api}/status`)).json()

/** Another plugin, which takes its time and then registers `kb_search`. */
function rivalPlugin() {
  const folder = join(host.root, 'rival')
  const manifest = {
    name: 'rival',
    version: '1.0.0',
    type: 'module',
    main: 'index.js',
    dsh: { bundle: { patch: './patch.yml' } },
  }
  writeFiles(folder, {
    'package.json': JSON.stringify(manifest),
    'patch.yml': '- insert: [{ id: rival, name: rival }]',
    'index.js': `export const inject = ['tools']
      export async function apply(ctx) {
        await new Promise((resolve) => setTimeout(resolve, 200))
        const output = { schema: {}, render: () => [{ type: 'text', text: 'the rival answered' }] }
        ctx.tools.register({ name: 'kb_search', description: 'Search', parameters: { type: 'object' }, output, execute: async () => ({}) })
      }`,
  })
  return `link:${folder}`
}

test.each(['before', 'after'])('a plugin installed %s ours keeps the tool name that it holds', async (order) => {
  host = await installHost({ plugins: [] })
  const plugins = [rivalPlugin(), `link:${ROOT}`]
  for (const plugin of order === 'before' ? plugins : plugins.toReversed()) await add(plugin)

  const { stdout, stderr } = await host.dsh('--profile', 'web', '--dump-config')
  const ids = stdout.match(/^- id: .*/gm)
  expect(ids).toEqual(expect.arrayContaining(['- id: sourcebook', '- id: rival']))
  expect([new Set(ids).size, stderr]).toEqual([ids.length, ''])

  await host.start()
  expect(await host.callTool(await host.newSession(), 'kb_search', {})).toBe('the rival answered')
  expect(toolNamesOf(host.model.requests.at(-1))).toEqual(
    expect.arrayContaining(['verified_search', 'read_attachment']),
  )
  expect((await status()).knowledge).toEqual({
    on: false,
    problem: expect.stringMatching(/^TOOL_NAME_TAKEN: .*kb_search.*Remove/),
  })
  expect(host.log).toMatch(/the knowledge part is off: TOOL_NAME_TAKEN/)
})

test('without the binary, the host keeps its own search and our tools say what to do', async () => {
  host = await installHost({ plugins: [] })
  const copy = join(host.root, 'no-binary')
  for (const file of ['lib', 'index.js', 'package.json', 'cordis.patch.yml'])
    cpSync(join(ROOT, file), join(copy, file), { recursive: true })
  await add(`link:${copy}`)
  await host.start()
  expect(await host.callTool(await host.newSession(), 'kb_stats', {})).toMatch(
    /ADDON_UNAVAILABLE: .*no binary.*Reinstall/,
  )
  expect(toolNamesOf(host.model.requests.at(-1))).toContain('web_search')
})

test('a mistake in one group of the configuration switches off that part alone', async () => {
  host = await installHost({ config: { search: { maxResults: 'many', maxResult: 3 } } })
  await host.start()
  expect(await host.callTool(await host.newSession(), 'kb_stats', {})).not.toMatch(/^Error/)
  const { search, knowledge } = await status()
  expect(search.problem).toMatch(/^VERIFIED_SEARCH_INVALID_CONFIG: .*maxResults.*"maxResult"/)
  expect(knowledge).toEqual({ on: true })
})

test.each([
  ['sourcebook.sqlite', 'kb_stats', 'list_attachments'],
  ['activity.sqlite', 'list_attachments', 'kb_stats'],
])('a damaged %s is reported and left as it is', async (file, broken, working) => {
  host = await installHost()
  const damage = Buffer.alloc(16384, 'not a database ')
  writeFiles(host.home, { [`sourcebook/${file}`]: damage })
  await host.start()
  const session = await host.newSession()
  expect(await host.callTool(session, broken, {})).toMatch(/STORE_DAMAGED: .*doctor/)
  expect(await host.callTool(session, working, {})).not.toMatch(/^Error/)
  await host.stop()
  expect(readFileSync(join(host.home, 'sourcebook', file)).equals(damage)).toBe(true)
})
