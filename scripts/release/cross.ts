/** Cross-builds the addon on x64 Linux, with a private linker in `.cross/`. Needs rustup and Python 3. */
import { copyFileSync, existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { delimiter, join } from 'node:path'
import { ROOT, run } from '../run.ts'
import { binaryName, type Platform, TARGETS } from './platforms.ts'

/** Windows needs Microsoft's SDK, and musl is built where it is tested: the workflow builds those two. */
export const CROSS_PLATFORMS: Platform[] = ['linux-x64-gnu', 'linux-arm64-gnu', 'darwin-arm64', 'darwin-x64']

const GLIBC = '2.17'
const CROSS = join(ROOT, '.cross')
const FRAMEWORKS = join(CROSS, 'frameworks')

function installToolchain(target: string): void {
  run('rustup', ['target', 'add', target])
  if (!existsSync(join(CROSS, 'zig/bin/cargo-zigbuild'))) {
    run('python3', ['-m', 'venv', join(CROSS, 'zig')])
    run(join(CROSS, 'zig/bin/pip'), ['install', 'ziglang==0.15.2', 'cargo-zigbuild==0.24.1'])
  }
}

/**
 * Certificate checks and file watching use three macOS frameworks. With no SDK at hand, a stub of each only tells
 * the linker where macOS keeps it; the symbols are looked up when the addon loads, as Node's own are.
 */
function writeFrameworkStubs(): void {
  for (const name of ['CoreFoundation', 'CoreServices', 'Security']) {
    const folder = join(FRAMEWORKS, `${name}.framework`)
    const stub = [
      '--- !tapi-tbd',
      'tbd-version: 4',
      'targets: [ x86_64-macos, arm64-macos ]',
      `install-name: '/System/Library/Frameworks/${name}.framework/Versions/A/${name}'`,
      '...\n',
    ]
    mkdirSync(folder, { recursive: true })
    writeFileSync(join(folder, `${name}.tbd`), stub.join('\n'))
  }
}

/** Builds one platform's binary into `folder`. */
export function crossBuild(platform: Platform, folder: string): void {
  const target = TARGETS[platform]
  installToolchain(target)
  const mac = platform.startsWith('darwin')
  // Panic messages name source files; the builder's folders stay out of them.
  const flags = [
    `--remap-path-prefix=${process.env.CARGO_HOME ?? join(homedir(), '.cargo')}=cargo`,
    `--remap-path-prefix=${ROOT}=.`,
  ]
  if (mac) {
    writeFrameworkStubs()
    flags.push(`-Lframework=${FRAMEWORKS}`, '-Clink-arg=-Wl,-install_name,@rpath/sourcebook.node')
  }
  run('cargo', ['zigbuild', '--release', '--locked', '--target', mac ? target : `${target}.${GLIBC}`], {
    env: {
      ...process.env,
      PATH: [join(CROSS, 'zig/bin'), process.env.PATH].join(delimiter),
      CARGO_TARGET_DIR: join(CROSS, 'target'),
      CARGO_ENCODED_RUSTFLAGS: flags.join('\x1f'),
    },
  })
  const library = join(CROSS, 'target', target, 'release', `libsourcebook_addon.${mac ? 'dylib' : 'so'}`)
  copyFileSync(library, join(folder, binaryName(platform)))
}
