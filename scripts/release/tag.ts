/** Writes a release as a git tag, so that `github:…#tag` installs with no toolchain. */
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { output } from '../run.ts'
import type { Release } from './stage.ts'

/** Tags a commit that holds only the built package. It has no parent and is on no branch, so main stays small. */
export function tagRelease({ version, standaloneFolder }: Release, repository: string): string {
  const tag = `v${version}-built`
  const scratch = mkdtempSync(join(tmpdir(), 'sourcebook-tag-'))
  const env = {
    ...process.env,
    GIT_DIR: output('git', ['rev-parse', '--absolute-git-dir'], { cwd: repository }),
    GIT_WORK_TREE: standaloneFolder,
    GIT_INDEX_FILE: join(scratch, 'index'),
  }
  const git = (...args: string[]): string =>
    output('git', ['-c', 'core.autocrlf=false', ...args], { cwd: standaloneFolder, env })
  try {
    git('add', '--all', '--force')
    git('tag', tag, git('commit-tree', git('write-tree'), '-m', `Release ${version}, built`))
    return tag
  } finally {
    rmSync(scratch, { recursive: true })
  }
}
