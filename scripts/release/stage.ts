/** Lays out the packages of a release, each in a folder of its own, and packs them. */
import { copyFileSync, cpSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { output, ROOT } from '../run.ts'
import { thirdPartyNotices } from './notices.ts'
import { binaryName, type Platform } from './platforms.ts'

type Manifest = { name: string; version: string; files?: string[] } & Record<string, unknown>

/** Where `stageRelease` put things. */
export interface Release {
  version: string
  /** The main package: no binary, and each platform package as an optional dependency. */
  main: string
  /** The platform packages. Publish them before the main one. */
  platforms: string[]
  /** The main package with every binary inside, for installing without a registry. */
  standalone: string
  /** The folder that `standalone` was packed from. */
  standaloneFolder: string
}

const NOTICES = 'THIRD-PARTY-NOTICES.txt'
const SHIPPED = [
  'lib',
  'index.js',
  'index.d.ts',
  'cordis.patch.yml',
  'docs',
  'README.md',
  'README.zh.md',
  'CHANGELOG.md',
]
/** What only a checkout needs. Without `scripts`, no package manager asks to approve anything. */
const CHECKOUT_ONLY = ['scripts', 'devDependencies', 'allowScripts', 'napi', 'files']

function readManifest(folder: string): Manifest {
  return JSON.parse(readFileSync(join(ROOT, folder, 'package.json'), 'utf8')) as Manifest
}

/** Stages and packs the built checkout into `target`, with the binaries of `platforms` from the folder `binaries`. */
export function stageRelease(target: string, binaries: string, platforms: Platform[]): Release {
  const source = readManifest('.')
  const { name, version, repository } = source
  const manifest = Object.fromEntries(Object.entries(source).filter(([key]) => !CHECKOUT_ONLY.includes(key)))
  const notices = thirdPartyNotices(JSON.parse(readFileSync(join(ROOT, 'lib/bundled.json'), 'utf8')) as string[])

  function pack(label: string, contents: object, files: string[], included: Platform[]): string {
    const folder = join(target, label)
    mkdirSync(folder, { recursive: true })
    for (const file of ['LICENSE', ...files]) cpSync(join(ROOT, file), join(folder, file), { recursive: true })
    for (const binary of included.map(binaryName)) copyFileSync(join(binaries, binary), join(folder, binary))
    writeFileSync(join(folder, NOTICES), notices)
    writeFileSync(join(folder, 'package.json'), `${JSON.stringify(contents, null, 2)}\n`)
    // On Windows `npm` is a batch file, which only a shell runs.
    const packed = output('npm', ['pack', '--silent'], { cwd: folder, shell: process.platform === 'win32' })
    const tarball = join(target, `${label}-${version}.tgz`)
    renameSync(join(folder, packed), tarball)
    return tarball
  }

  const optionalDependencies = Object.fromEntries(platforms.map((platform) => [`${name}-${platform}`, version]))
  return {
    version,
    main: pack(name, { ...manifest, optionalDependencies }, SHIPPED, []),
    platforms: platforms.map((platform) =>
      pack(`${name}-${platform}`, { ...readManifest(`npm/${platform}`), version, repository }, [], [platform]),
    ),
    standalone: pack(`${name}-standalone`, manifest, SHIPPED, platforms),
    standaloneFolder: join(target, `${name}-standalone`),
  }
}
