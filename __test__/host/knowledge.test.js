// The knowledge base in a running host: it follows the disk, answers over HTTP, and imports as a job.
import { renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { afterAll, beforeAll, expect, test } from '@jest/globals'
import { startHost } from '../support/host.js'
import { until, writeFiles } from '../support/scratch.js'

let host
let session
const get = async (route) => (await fetch(`${host.api}/${route}&sessionId=${session}`)).json()
const found = async (query) => (await get(`search?q=${query}`)).hits.map(({ path }) => path)
const foundAt = (query, ...paths) =>
  until(`${query} in ${paths}`, async () => String(await found(query)) === String(paths))

/** Holds the store's write lock, as another process's long transaction would, until the result is called. */
function lockStore() {
  const database = new DatabaseSync(join(host.home, 'sourcebook/sourcebook.sqlite'), { timeout: 30_000 })
  database.exec('BEGIN IMMEDIATE')
  return () => database.close()
}

beforeAll(async () => {
  host = await startHost({
    files: { 'notes/a.md': 'aardvark', 'notes/old.md': 'obsolete', 'notes/.gitignore': '*.tmp' },
  })
  session = await host.newSession()
  await host.callTool(session, 'kb_add', { path: 'notes' })
})
afterAll(() => host?.dispose())

test('the routes answer as the tools do', async () => {
  expect(await get('doc?path=notes/a.md')).toMatchObject({ text: 'aardvark', totalLines: 1 })
  expect(await get('list?limit=1')).toMatchObject({ total: 3, nextOffset: 1 })
  expect(await get('stats?')).toMatchObject({ documents: 3 })
  expect((await fetch(`${host.api}/doc?path=${join(host.home, 'settings.yaml')}`)).status).toBe(404)
})

test('an edit, a new file and a rename become searchable by themselves', async () => {
  writeFiles(host.workspace, { 'notes/a.md': 'badger', 'notes/x.tmp': 'ignored', 'notes/new/deep/c.md': 'capybara' })
  await foundAt('badger', 'notes/a.md')
  await foundAt('capybara', 'notes/new/deep/c.md')
  renameSync(join(host.workspace, 'notes/new'), join(host.workspace, 'notes/moved'))
  await foundAt('capybara', 'notes/moved/deep/c.md')
  expect(await found('ignored')).toEqual([])
})

test('what the user removed stays removed, and what is deleted is marked', async () => {
  await host.callTool(session, 'kb_remove', { path: 'notes/old.md' })
  rmSync(join(host.workspace, 'notes/a.md'))
  writeFiles(host.workspace, { 'notes/old.md': 'obsolete still', 'notes/z.md': 'zebra' })
  await foundAt('zebra', 'notes/z.md')
  expect(await found('obsolete')).toEqual([])
  expect(await host.callTool(session, 'kb_search', { query: 'badger' })).toContain('the file is gone')
})

test('a slow import becomes a job, which blocks neither a search nor an upload, and can be cancelled', async () => {
  writeFiles(host.workspace, { 'big/d.md': 'dormouse' })
  const unlock = lockStore()
  try {
    const [, jobId] = /goes on as job (\S+)/.exec(await host.callTool(session, 'kb_add', { path: 'big' }))
    expect(await found('zebra')).toEqual(['notes/z.md'])
    const upload = await fetch(`${host.api}/attachments?sessionId=${session}&name=a.txt`, { method: 'POST', body: 'a' })
    expect(upload.status).toBe(200)
    expect(await host.callTool(session, 'job_output', { job_id: jobId })).toMatch(/0 of \d+ files imported/)
    await host.callTool(session, 'job_kill', { job_id: jobId })
    await until('the job to end', async () =>
      /ABORTED/.test(await host.callTool(session, 'job_output', { job_id: jobId })),
    )
  } finally {
    unlock()
  }
  expect(await found('dormouse')).toEqual([])
})

test('after a kill, the next host finishes the import and sees what changed meanwhile', async () => {
  await host.stop('SIGKILL')
  writeFiles(host.workspace, { 'notes/e.md': 'echidna' })
  const database = new DatabaseSync(join(host.home, 'sourcebook/sourcebook.sqlite'))
  // This row is what an import writes before it reads any file.
  database.prepare('INSERT INTO roots VALUES (?, ?, 1, NULL, 0)').run(join(host.workspace, 'big'), host.workspace)
  database.close()
  await host.start()
  await foundAt('dormouse', 'big/d.md')
  await foundAt('echidna', 'notes/e.md')
  expect(await found('obsolete')).toEqual([])
})
