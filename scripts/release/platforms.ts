/** The platforms that have a package in `npm/`. */

/** The Rust target of each, by the name that the loader gives it. */
export const TARGETS = {
  'linux-x64-gnu': 'x86_64-unknown-linux-gnu',
  'linux-arm64-gnu': 'aarch64-unknown-linux-gnu',
  'linux-x64-musl': 'x86_64-unknown-linux-musl',
  'darwin-arm64': 'aarch64-apple-darwin',
  'darwin-x64': 'x86_64-apple-darwin',
  'win32-x64-msvc': 'x86_64-pc-windows-msvc',
} as const

export type Platform = keyof typeof TARGETS

export const PLATFORMS = Object.keys(TARGETS) as Platform[]

/** The file that the loader looks for. */
export function binaryName(platform: Platform): string {
  return `sourcebook.${platform}.node`
}
