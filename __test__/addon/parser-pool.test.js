import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { afterEach, beforeEach, describe, expect, test } from '@jest/globals'
import { docx, drawText, paragraph, pdf } from '../support/documents.js'
import { openScratchBook, ROOT, until } from '../support/scratch.js'

let scratch
beforeEach(async () => {
  scratch = await openScratchBook()
})
afterEach(() => scratch.dispose())

const GOOD = pdf([drawText('fine')])
// An HTML parser looks through all the open elements for each new one.
const ENDLESS = Buffer.from('<div>'.repeat(1_000_000))
const read = (bytes, options) => scratch.book.extract(bytes, { name: 'page.html', ...options })
const readsGoodFile = async () => expect((await read(GOOD)).text).toBe('fine\n')

test('a file that inflates past the cap fails alone', async () => {
  const bomb = pdf([Buffer.alloc(450 << 20, ' ')])
  await Promise.all([expect(read(bomb)).rejects.toMatchObject({ code: 'TOO_LARGE' }), readsGoodFile()])
  await readsGoodFile()
})

test('a file that takes too long fails alone', async () => {
  await Promise.all([expect(read(ENDLESS)).rejects.toThrow(/^TOO_LARGE: .* took over 8 s/), readsGoodFile()])
  await readsGoodFile()
})

test('a file that is nested absurdly is read or refused, and the next is read', async () => {
  const nested = docx(
    `${'<w:tbl><w:tr><w:tc>'.repeat(50_000)}${paragraph('deep')}${'</w:tc></w:tr></w:tbl>'.repeat(50_000)}`,
  )
  const outcome = await read(nested).then(
    ({ text, warnings }) => text + warnings,
    ({ code }) => code,
  )
  expect(outcome).toMatch(/deep|could not be read|DAMAGED|TOO_LARGE/)
  await readsGoodFile()
})

test('cancelling and closing end both running and waiting reads', async () => {
  const controller = new AbortController()
  const start = (options) => Array.from({ length: 6 }, () => read(ENDLESS, options).catch(({ code }) => code))
  const cancelled = start({ signal: controller.signal })
  setTimeout(() => controller.abort(), 300)
  expect(await Promise.all(cancelled)).toEqual(Array(6).fill('ABORTED'))
  await readsGoodFile()
  const closed = start()
  await scratch.book.close()
  expect(await Promise.all(closed)).toEqual(Array(6).fill('ABORTED'))
})

test('files read at once each get their own text', async () => {
  const texts = Array.from({ length: 40 }, (_, index) => `file ${index}`)
  const documents = await Promise.all(texts.map((text) => read(pdf([drawText(text)]))))
  expect(documents.map(({ text }) => text.trim())).toEqual(texts)
})

function about(pid, file) {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8')
  } catch {
    // The process has ended.
    return ''
  }
}

const childrenOf = (pid) =>
  readdirSync(`/proc/${pid}/task`).flatMap((task) => about(pid, `task/${task}/children`).match(/\d+/g) ?? [])
const parsersOf = (pid) => childrenOf(pid).filter((child) => about(child, 'cmdline').includes('parser.js'))
const onLinux = process.platform === 'linux' ? describe : describe.skip

onLinux('the processes', () => {
  test('text needs none; one is reused, inherits no variable, and is reaped on close', async () => {
    await read(Buffer.from('plain'), { name: 'a.txt' })
    expect(parsersOf(process.pid)).toEqual([])
    await readsGoodFile()
    const [parser] = parsersOf(process.pid)
    await readsGoodFile()
    expect(parsersOf(process.pid)).toEqual([parser])
    const names = about(parser, 'environ').match(/(?<=^|\0)[^=]+(?==)/g)
    expect(names.filter((name) => !/^(TE?MP(DIR)?|LD_LIBRARY_PATH)$/.test(name))).toEqual(['ELECTRON_RUN_AS_NODE'])
    await scratch.book.close()
    expect(childrenOf(process.pid)).not.toContain(parser)
  })

  test('one that was killed is replaced', async () => {
    await readsGoodFile()
    const [parser] = parsersOf(process.pid)
    process.kill(Number(parser), 'SIGKILL')
    await until('the parser to die', () => /^Threads:\s+1$/m.test(about(parser, 'status')))
    await readsGoodFile()
    expect(parsersOf(process.pid)).not.toContain(parser)
  })

  test('a busy one does not outlive its parent', async () => {
    const script = `const { openSourcebook } = await import(${JSON.stringify(pathToFileURL(join(ROOT, 'lib/api.js')))})
      const book = await openSourcebook({ home: ${JSON.stringify(scratch.home)} })
      await book.extract(Buffer.from('<p>warm'))
      console.log('reading')
      await book.extract(Buffer.from('<div>'.repeat(1e6)))`
    const parent = spawn(process.execPath, ['--input-type=module', '-e', script])
    await once(parent.stdout, 'data')
    const [parser] = parsersOf(parent.pid)
    expect(parser).toBeDefined()
    parent.kill('SIGKILL')
    await until('the parser to end', () => about(parser, 'cmdline') === '')
  })
})
