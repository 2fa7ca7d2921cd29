/** `npm run release`: builds a release in `.release/`. It publishes nothing. */
import { existsSync, mkdirSync, rmSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { Command, Option } from 'commander'
import { ROOT } from '../run.ts'
import { CROSS_PLATFORMS, crossBuild } from './cross.ts'
import { binaryName, type Platform, PLATFORMS } from './platforms.ts'
import { stageRelease } from './stage.ts'
import { tagRelease } from './tag.ts'

const options = new Command('npm run release --')
  .addOption(new Option('--platform <names...>', 'cross-build only these').choices(CROSS_PLATFORMS))
  .addOption(new Option('--binaries <folder>', 'pack the binaries in this folder instead').conflicts('platform'))
  .option('--tag', 'also write the built files as the git tag v<version>-built')
  .parse()
  .opts<{ platform?: Platform[]; binaries?: string; tag?: boolean }>()

const staging = join(ROOT, '.release')
const binaries = options.binaries ? resolve(options.binaries) : join(staging, 'binaries')
rmSync(staging, { recursive: true, force: true })
if (!options.binaries) {
  mkdirSync(binaries, { recursive: true })
  for (const platform of options.platform ?? CROSS_PLATFORMS) crossBuild(platform, binaries)
}
const built = PLATFORMS.filter((platform) => existsSync(join(binaries, binaryName(platform))))
if (built.length === 0) throw new Error(`${binaries} holds no sourcebook.<platform>.node`)

await import('../build-bundles.ts')
const release = stageRelease(staging, binaries, built)
console.log([...release.platforms, release.main, release.standalone].join('\n'))
if (options.tag) console.log(`Tagged ${tagRelease(release, ROOT)}`)
