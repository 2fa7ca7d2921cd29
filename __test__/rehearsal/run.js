// `npm run rehearse -- [route...]`: installs the release in `.release/` by every route that the README gives,
// outside the checkout, and runs an import and a search each time.
import assert from 'node:assert/strict'
import { execFile } from 'node:child_process'
import { appendFileSync, existsSync, readdirSync, readFileSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { promisify } from 'node:util'
import { binaryName, PLATFORMS } from '../../scripts/release/platforms.ts'
import { stageRelease } from '../../scripts/release/stage.ts'
import { tagRelease } from '../../scripts/release/tag.ts'
import { installHost } from '../support/host.js'
import { startRegistry } from '../support/registry.js'
import { cleanEnvironment, makeScratch, ROOT, writeFiles } from '../support/scratch.js'

const BINARIES = join(ROOT, '.release/binaries')
const FILES = { 'notes/deploy.md': '# Deploy\n\n服务的端口改成 8443。\n' }

const platforms = PLATFORMS.filter((platform) => existsSync(join(BINARIES, binaryName(platform))))
assert(platforms.length > 0, 'run `npm run release` first')
const scratch = makeScratch(FILES)
const release = stageRelease(join(scratch.root, 'release'), BINARIES, platforms)
const registry = await startRegistry([release.main, ...release.platforms])
const fromRegistry = { npm_config_registry: registry.url, pnpm_config_registry: registry.url }

async function run(program, args, cwd, env) {
  return (await promisify(execFile)(program, args, { cwd, env: { ...cleanEnvironment(), ...env } })).stdout
}

/** Has `install` add the plugin to a fresh host, uses it there, then removes it. */
async function inHost(install, env) {
  const host = await installHost({ files: FILES, plugins: [], env })
  try {
    await install(host, (spec) => host.dsh('plugin', '--profile', 'web', 'add', spec))
    await host.start()
    const session = await host.newSession()
    await host.callTool(session, 'kb_add', { path: 'notes' })
    assert.match(await host.callTool(session, 'kb_search', { query: '端口' }), /notes\/deploy\.md[^]*8443/)
    await host.stop()
    await host.dsh('plugin', '--profile', 'web', 'remove', 'dsh-sourcebook')
    await host.start()
    assert.match(JSON.stringify((await host.turn(session, 'Still there?')).messages), /8443/)
    assert(existsSync(join(host.home, 'sourcebook/sourcebook.sqlite')))
  } finally {
    await host.dispose()
  }
}

async function cloneCheckout(name) {
  const clone = join(scratch.root, name)
  await run('git', ['clone', '--quiet', ROOT, clone])
  await run('git', ['config', 'user.name', 'rehearsal'], clone)
  await run('git', ['config', 'user.email', 'rehearsal@localhost'], clone)
  return clone
}

const ROUTES = {
  async registry() {
    await inHost((_, add) => add('dsh-sourcebook'), fromRegistry)
    assert.equal(new Set(registry.downloaded).size, 2, "only this platform's binary is downloaded")
  },

  tarball: () => inHost((_, add) => add(release.standalone)),

  async tag() {
    const clone = await cloneCheckout('tagged')
    const tag = tagRelease(release, clone)
    assert.doesNotMatch(await run('git', ['ls-tree', '-r', '--name-only', 'HEAD'], clone), /\.node$/m)
    await inHost((_, add) => add(`git+${pathToFileURL(clone)}#${tag}`))
  },

  // Builds from source, so it needs cargo, minutes, and the approval that the README describes.
  async git() {
    const url = `git+${pathToFileURL(await cloneCheckout('source'))}`
    const install = async (host, add) => {
      await assert.rejects(add(url), /allowBuilds/)
      appendFileSync(
        join(host.home, 'profiles/web/pnpm-workspace.yaml'),
        `\nallowBuilds:\n  "dsh-sourcebook@${url}": true\n`,
      )
      await add(url)
    }
    await inHost(install, { CARGO_TARGET_DIR: join(ROOT, 'target') })
  },

  async npm() {
    const project = join(scratch.root, 'project')
    writeFiles(project, { 'package.json': '{}' })
    await run('npm', ['install', '--cache', join(scratch.root, 'cache'), 'dsh-sourcebook'], project, fromRegistry)
    const command = join(project, 'node_modules/.bin/sourcebook')
    const sourcebook = (...args) => run(command, args, scratch.workspace, { DSH_HOME: scratch.home })
    await sourcebook('add', 'notes')
    assert.match(await sourcebook('search', '端口'), /notes\/deploy\.md[^]*8443/)

    const [binary] = readdirSync(join(project, 'node_modules')).filter((name) => name.startsWith('dsh-sourcebook-'))
    renameSync(join(project, 'node_modules', binary), join(scratch.root, binary))
    await assert.rejects(sourcebook('search', '端口'), /ADDON_UNAVAILABLE: .*no binary for this platform/)
  },

  async repack() {
    await run(process.execPath, ['scripts/build-bundles.ts'], ROOT)
    const again = stageRelease(join(scratch.root, 'again'), BINARIES, platforms)
    assert(readFileSync(again.main).equals(readFileSync(release.main)), 'the main package differs between two builds')
  },
}

try {
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(ROUTES)) {
    assert(name in ROUTES, `the routes are ${Object.keys(ROUTES).join(', ')}`)
    await ROUTES[name]()
    console.log(`ok ${name}`)
  }
} finally {
  registry.close()
  scratch.remove()
}
