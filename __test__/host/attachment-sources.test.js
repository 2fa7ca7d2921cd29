// Files that did not come by our uploader, and uploads that go wrong.
import { execFileSync, spawnSync } from 'node:child_process'
import { createHash, randomBytes } from 'node:crypto'
import { globSync, readdirSync, readFileSync, statSync, utimesSync } from 'node:fs'
import { basename, join } from 'node:path'
import { PassThrough } from 'node:stream'
import { pathToFileURL } from 'node:url'
import { afterAll, beforeAll, expect, test } from '@jest/globals'
import { ask, filesAfter, railOf, routeOf, upload } from '../support/attachments.js'
import { installHost } from '../support/host.js'
import { until, writeFiles } from '../support/scratch.js'

const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex')

/** Acts as a later host does: `file:<name>` gives the message a `file` block. It also refuses the message `Refuse`. */
const LATER_HOST = `
  import { statSync } from 'node:fs'
  export const inject = ['attachments']
  export function apply(host) {
    Object.getPrototypeOf(host.attachments).fileHostPath = ({ name }) => name
    host.on('agent/pre-step', async (_, next) => {
      const { messages: [first, ...rest] } = await next()
      const text = first?.content[0].text ?? ''
      if (text === 'Refuse') return { kind: 'reject' }
      if (!text.startsWith('file:')) return { kind: 'enter', messages: first ? [first, ...rest] : [] }
      const attachment = { attachmentId: 'sha256:0', name: text.slice(5), bytes: statSync(text.slice(5)).size }
      return { kind: 'enter', messages: [{ ...first, content: [...first.content, { type: 'file', attachment }] }, ...rest] }
    })
  }`

let host
beforeAll(async () => {
  host = await installHost({ files: { 'later.mjs': LATER_HOST, 'theirs.txt': 'The host took this one.' } })
  host.patch([
    { id: 'sourcebook', config: { attachments: { maxFilesPerBatch: 100 } } },
    { insert: [{ id: 'later', name: pathToFileURL(join(host.workspace, 'later.mjs')).href }] },
  ])
  await host.start()
})
afterAll(() => host?.dispose())

const download = async (session, id) => Buffer.from(await (await fetch(routeOf(host, session, id))).arrayBuffer())
const partials = () =>
  readdirSync(join(host.home, 'sourcebook/incoming')).map((name) => join(host.home, 'sourcebook/incoming', name))

function expectSoundObjects() {
  const paths = globSync(join(host.home, 'sourcebook/objects/*/*'))
  expect(paths.map((path) => sha256(readFileSync(path)))).toEqual(paths.map((path) => basename(path)))
}

test("a later host's own upload is picked up, and our uploader stays away", async () => {
  const session = await host.newSession()
  expect((await ask(`${host.api}/attachments/uploader`)).needed).toBe(false)
  const request = await host.turn(session, 'file:theirs.txt')
  expect(filesAfter(request, 'file:theirs.txt')).toMatchObject([{ name: 'theirs.txt', lines: 1, via: 'host' }])
  const prefix = sha256('The host took this one.').slice(0, 8)
  expect(await host.callTool(session, 'read_attachment', { attachment_id: prefix })).toContain(
    'The host took this one.',
  )
})

test('the files of a message that another plugin refuses return to the rail', async () => {
  const sessionId = await host.newSession()
  await upload(host, sessionId, 'kept.txt', 'kept')
  await host.rpc('session.prompt', { sessionId, mode: 'queue', content: [{ type: 'text', text: 'Refuse' }] })
  await until('the files to return', () => host.log.includes(`${sessionId} 1 file(s) returned`))
  expect(await railOf(host, sessionId)).toEqual(['kept.txt'])
})

test("dsh-file-fix's ids can be read and downloaded", async () => {
  const [sessionId, id] = [await host.newSession(), sha256('old words')]
  writeFiles(join(host.home, 'attachments/uploadux'), {
    [`objects/${id.slice(0, 2)}/${id}`]: 'old words',
    'manifest.jsonl': JSON.stringify({ attachmentId: id, name: '旧.txt', size: 9, sessionId, createdAt: 1 }),
  })
  expect(`${await download(sessionId, id)}`).toBe('old words')
  expect(await host.callTool(sessionId, 'read_attachment', { attachment_id: id })).toMatch(/旧\.txt[^]*old words/)
})

test('100 uploads at once, half of them withdrawn, lose nothing', async () => {
  const session = await host.newSession()
  const contents = Array.from({ length: 7 }, () => randomBytes(70_000))
  const uploads = Array.from({ length: 100 }, async (_, n) => {
    const { attachmentId } = await upload(host, session, `${n}`, contents[n % 7])
    return n % 2 ? (await ask(routeOf(host, session, attachmentId), { method: 'DELETE' })).status : 200
  })
  expect(await Promise.all(uploads)).toEqual(Array(100).fill(200))
  const sent = filesAfter(await host.turn(session, 'Many'), 'Many')
  expect(sent.map(({ name }) => Number(name)).toSorted((a, b) => a - b)).toEqual(
    Array.from({ length: 50 }, (_, n) => 2 * n),
  )
  for (const file of sent)
    expect(sha256(await download(session, file.attachment_id))).toBe(sha256(contents[file.name % 7]))
})

const withPrlimit = spawnSync('prlimit', ['--version']).error ? test.skip : test

withPrlimit('a disk that fills in mid-upload fails that upload alone, and leaves nothing of it', async () => {
  const session = await host.newSession()
  const limitFiles = (bytes) => execFileSync('prlimit', ['--pid', `${host.pid}`, `--fsize=${bytes}:`])
  limitFiles(8_000_000)
  const failed = await upload(host, session, 'big.bin', randomBytes(12_000_000)).finally(() => limitFiles('unlimited'))
  expect([failed.code, await railOf(host, session), partials()]).toEqual(['WRITE_FAILED', [], []])
  expect((await upload(host, session, 'next.txt', 'next')).status).toBe(200)
  expectSoundObjects()
})

test('a kill in mid-upload leaves no object, and clean-up removes what had arrived', async () => {
  const session = await host.newSession()
  await host.turn(session, 'Stored')
  const body = new PassThrough()
  body.write(randomBytes(500_000))
  const cutOff = upload(host, session, 'half.bin', body).catch(() => 'cut off')
  await until('some bytes', () => partials().some((path) => statSync(path).size > 0))
  await host.stop('SIGKILL')
  expect(await cutOff).toBe('cut off')
  for (const path of partials()) utimesSync(path, 0, 0)
  await host.start()
  await ask(`${host.api}/attachments/cleanup`, { method: 'POST' })
  expect([await railOf(host, session), partials()]).toEqual([[], []])
  expectSoundObjects()
})
