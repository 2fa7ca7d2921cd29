// The writes that the stress cases make, and the check that each acknowledged one is still there.
import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createInterface } from 'node:readline'
import { fileURLToPath } from 'node:url'
// The library cannot act as several sessions or upload in pieces, so this takes the class that it wraps. It runs from
// source, where no parser process can start, so these writes are all of plain text.
import { Book } from '../../plugin/book.ts'
import { cleanEnvironment, makeScratch, writeFiles } from '../support/scratch.js'

const WORDS =
  '端口 配置 数据库 迁移 索引 事务 备份 日志 server timeout cache retry socket index schema worker queue'.split(' ')

export const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex')

/** A seeded source of whole numbers: `below(n)` gives one from 0 to n - 1. */
export function seeded(seed) {
  let calls = 0
  return (n) => Number.parseInt(sha256(`${seed}/${calls++}`).slice(0, 8), 16) % n
}

/** A word that only `name` gives. */
export const markOf = (name) =>
  `q${sha256(name)
    .slice(0, 14)
    .replace(/\d/g, (digit) => 'ghjkmnprtw'[digit])}z`

/** The same `lines` of Chinese and English for the same name, with the name's mark in the last. */
export function textOf(name, lines) {
  const line = (n) => Array.from(Buffer.from(sha256(name + n), 'hex').subarray(0, 12), (byte) => WORDS[byte % 17])
  return `${Array.from({ length: lines }, (_, n) => line(n).join(' ')).join('\n')}\n${markOf(name)}\n`
}

/** Bytes that do not compress, the same for the same name. */
export const bytesOf = (name, size) => createHash('shake256', { outputLength: size }).update(name).digest()

/** Runs `work` on a scratch home and workspace, and removes them. */
export async function inScratch(work) {
  const scratch = makeScratch()
  try {
    return await work(scratch)
  } finally {
    scratch.remove()
  }
}

/** Opens the store. `call` runs a tool and `as` any store method, both as `session`. */
export async function open({ home, workspace }, config) {
  const book = await Book.open(home, config)
  const as = (session, work) => book.withCall({ caller: { session, workspace } }, work)
  return {
    workspace,
    as,
    call: (tool, args, session = 'stress') => book.run(tool, args, { caller: { session, workspace } }),
    close: () => book.close(),
    upload: (session, name, bytes) =>
      as(session, async (store, call) => {
        const id = await store.beginUpload({ name, size: bytes.length }, call)
        try {
          for (let at = 0; at < bytes.length; at += 65_536) {
            await store.writeUpload(id, [bytes.subarray(at, at + 65_536)], call)
          }
          return await store.finishUpload(id, call)
        } catch (error) {
          await store.abandonUpload(id, 'failed', call)
          throw error
        }
      }),
  }
}

/** Runs `work` on the open store, and closes it. */
export async function withStore(place, work, config) {
  const book = await open(place, config)
  try {
    return await work(book)
  } finally {
    await book.close()
  }
}

/** Uploads one text file, for a test that runs this in a child. */
export const uploadText = (place, session, name, text) =>
  withStore(place, (book) => book.upload(session, name, Buffer.from(text)))

const filesOf = (name) => Array.from({ length: 8 }, (_, n) => `${name}/${n}.md`)

/** Each kind of write. `write` resolves with what `verify` needs besides the name. */
export const WRITES = {
  import: {
    async write(book, name) {
      writeFiles(book.workspace, Object.fromEntries(filesOf(name).map((path) => [path, textOf(path, 60)])))
      const { added, files } = await book.call('kb_add', { path: name })
      assert.equal(added, 8, JSON.stringify(files))
    },
    async verify(book, name) {
      for (const path of filesOf(name)) {
        assert.equal((await book.call('kb_search', { query: markOf(path) })).hits[0]?.path, path)
      }
    },
  },
  remember: {
    write: async (book, name) =>
      (await book.call('kb_remember', { title: name, problem: '端口', solution: textOf(name, 5) })).path,
    async verify(book, name, path) {
      assert.ok((await book.call('kb_read', { path })).text.includes(textOf(name, 5).trim()), name)
      assert.equal((await book.call('kb_search', { query: markOf(name) })).hits[0]?.path, path)
    },
  },
  upload: {
    write: async (book, name) => (await book.upload(name, `${name}.bin`, bytesOf(name, 200_000))).attachmentId,
    async verify(book, name, id) {
      const { path } = await book.as(name, (store, call) => store.locateAttachment(id, null, call))
      assert.ok(readFileSync(path).equals(bytesOf(name, 200_000)), name)
    },
  },
}

/** Makes one write of each kind, and gives their acknowledgements. */
export async function writeEach(book, prefix) {
  const acknowledged = []
  for (const [kind, { write }] of Object.entries(WRITES)) {
    const name = `${prefix}-${kind}`
    acknowledged.push({ kind, name, value: await write(book, name) })
  }
  return acknowledged
}

export async function verifyWrites(book, acknowledged) {
  for (const { kind, name, value } of acknowledged) await WRITES[kind].verify(book, name, value)
}

/** The doctor's checks that did not come out well. */
export const faultsOf = async (book) =>
  (await book.as(undefined, (store, call) => store.checkHealth(call))).filter(({ status }) => status !== 'ok')

/** Fails unless the store opens, passes every check, and holds all of `acknowledged`. */
export const verifyStore = (place, acknowledged) =>
  withStore(place, async (book) => {
    assert.deepEqual(await faultsOf(book), [])
    await verifyWrites(book, acknowledged)
  })

/**
 * Runs export `name` of a file in this folder in a process of its own, under `wrapper` if there is one. The function
 * is given `args` and `tell`, and what it tells gathers in `told`. `ended` rejects if it fails by itself.
 */
export function startChild(file, name, args, wrapper = []) {
  const script = `import { writeSync } from 'node:fs'
    const [file, name, args] = process.argv.slice(1)
    await (await import(file))[name](JSON.parse(args), (value) => writeSync(1, JSON.stringify(value) + '\\n'))`
  const node = [process.execPath, '--expose-gc', '--no-warnings', '--input-type=module', '--eval', script]
  const [program, ...rest] = [...wrapper, ...node, new URL(file, import.meta.url).href, name, JSON.stringify(args)]
  const child = spawn(program, rest, { env: cleanEnvironment(), cwd: fileURLToPath(new URL('.', import.meta.url)) })
  const lines = createInterface(child.stdout)
  const told = []
  let errors = ''
  lines.on('line', (line) => told.push(JSON.parse(line)))
  child.stderr.on('data', (data) => (errors += data))
  const ended = once(child, 'close').then(([code, signal]) => {
    if (code !== 0 && !child.killed) throw new Error(`${name} ended with ${code ?? signal}\n${errors}`)
    return told
  })
  return { child, told, ended, started: Promise.race([once(lines, 'line'), once(child, 'close')]) }
}
