// A disk that is full, a home that is read-only, and files that are damaged or too new.
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { chmodSync, cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { sourcebook } from '../support/cli.js'
import {
  bytesOf,
  faultsOf,
  inScratch,
  seeded,
  startChild,
  verifyStore,
  verifyWrites,
  withStore,
  writeEach,
  WRITES,
} from './workload.js'

const DATABASES = ['sourcebook.sqlite', 'activity.sqlite']
/** Offset of `user_version` in an SQLite file. */
const VERSION_AT = 60
const NOBODY = 65_534

/** Tries each kind of write once. Those that succeed join `acknowledged`; the others give their codes. */
async function tryEach(book, prefix, acknowledged = []) {
  const codes = {}
  for (const [kind, { write }] of Object.entries(WRITES)) {
    const name = `${prefix}-${kind}`
    try {
      acknowledged.push({ kind, name, value: await write(book, name) })
    } catch (error) {
      assert.ok(error.message.startsWith(`${error.code}: `), error)
      codes[kind] = error.code
    }
  }
  return codes
}

const allFailWith = (code) => ({ import: code, remember: code, upload: code })

/** Writes until every kind is refused, and gives what was acknowledged. */
async function writeUntilFull(book) {
  const acknowledged = []
  for (let n = 0; n < 3000; n++) {
    const codes = Object.values(await tryEach(book, `fill${n}`, acknowledged))
    assert.deepEqual([...new Set([...codes, 'WRITE_FAILED'])], ['WRITE_FAILED'])
    if (codes.length === 3) return acknowledged
  }
  throw new Error('the disk never filled')
}

/** In a child whose home is a small file system of its own. */
export const fillFileSystem = ({ place }, tell) =>
  withStore(place, async (book) => {
    const ballast = join(place.home, 'ballast')
    writeFileSync(ballast, Buffer.alloc(3 << 20))
    const acknowledged = await writeUntilFull(book)
    await verifyWrites(book, acknowledged)
    rmSync(ballast)
    await verifyWrites(book, [...acknowledged, ...(await writeEach(book, 'after'))])
    assert.deepEqual(await faultsOf(book), [])
    tell(acknowledged.length)
  })

/** In a child whose files may not grow past a limit. */
export const fillFiles = ({ place }, tell) => withStore(place, writeUntilFull).then(tell)

export async function fullDisk({ megabytes }) {
  if (process.platform === 'win32') return 'skipped: Windows has no file-size limit to set'
  const limited = await inScratch(async (place) => {
    const limit = ['bash', '-c', `ulimit -f ${megabytes * 96} && exec "$@"`, 'bash']
    const [acknowledged] = await startChild('disks.js', 'fillFiles', { place }, limit).ended
    await verifyStore(place, acknowledged)
    await verifyStore(place, await withStore(place, (book) => writeEach(book, 'after')))
    return `${acknowledged.length} writes kept under a file-size limit`
  })
  return inScratch(async (place) => {
    mkdirSync(place.home)
    // The mount belongs to the child alone, and ends with it.
    const mount = ['-Urm', 'sh', '-c', `mount -t tmpfs -o size=${megabytes}m tmpfs "$0" && exec "$@"`, place.home]
    if (spawnSync('unshare', [...mount, 'true']).status !== 0) return `${limited}; no private mount to be had here`
    const [kept] = await startChild('disks.js', 'fillFileSystem', { place }, ['unshare', ...mount]).ended
    return `${limited}, and ${kept} on a full file system, which worked again once freed`
  })
}

/** In a child that may not write to the home. */
export const useReadOnly = ({ place, acknowledged }) =>
  withStore(place, async (book) => {
    if (process.getuid() === 0) process.setuid(NOBODY)
    assert.deepEqual(await tryEach(book, 'denied'), allFailWith('WRITE_FAILED'))
    await verifyWrites(book, acknowledged)
    assert.deepEqual(
      (await faultsOf(book)).map(({ name }) => name),
      ['store'],
    )
  })

function setModes(folder, forFolders, forFiles) {
  for (const entry of readdirSync(folder, { recursive: true, withFileTypes: true })) {
    chmodSync(join(entry.parentPath, entry.name), entry.isDirectory() ? forFolders : forFiles)
  }
  chmodSync(folder, forFolders)
}

export async function readOnlyHome() {
  if (process.platform === 'win32') return 'skipped: Windows has no modes to set'
  for (const hasStore of [false, true]) {
    await inScratch(async (place) => {
      mkdirSync(place.home)
      const acknowledged = hasStore ? await withStore(place, (book) => writeEach(book, 'before')) : []
      setModes(place.root, 0o777, 0o666)
      setModes(place.home, 0o555, 0o444)
      await startChild('disks.js', 'useReadOnly', { place, acknowledged }).ended.finally(() => {
        setModes(place.home, 0o700, 0o600)
      })
      await verifyStore(place, acknowledged)
    })
  }
  return 'writes are refused with WRITE_FAILED, and what was stored can still be read'
}

/** Runs `work` on a fresh copy of one small store, with `spoil` applied to the bytes of each database in turn. */
function withSpoiled(spoilers, work) {
  return inScratch(async (original) => {
    const acknowledged = await withStore(original, (book) => writeEach(book, 'before'))
    const place = { ...original, home: join(original.root, 'copy') }
    for (const spoil of spoilers) {
      for (const name of DATABASES) {
        rmSync(place.home, { recursive: true, force: true })
        cpSync(original.home, place.home, { recursive: true })
        const path = join(place.home, 'sourcebook', name)
        const bytes = spoil(readFileSync(path))
        writeFileSync(path, bytes)
        await work({ place, original, name, acknowledged, isUntouched: () => readFileSync(path).equals(bytes) })
      }
    }
  })
}

/** The spoiled database's part is refused with `code`, the other part works, and the file stays as it is. */
const refusedAlone = (code) =>
  async function check({ place, name, isUntouched }) {
    const refused = name === DATABASES[0] ? { import: code, remember: code } : { upload: code }
    assert.deepEqual(await withStore(place, (book) => tryEach(book, 'after')), refused)
    const { code: exit, stdout } = await sourcebook(place, ['doctor'])
    assert.deepEqual([exit, stdout.includes(code), isUntouched()], [1, true, true])
  }

export async function damagedFiles({ times, seed }) {
  await withSpoiled([(bytes) => bytes.fill(0x55, 0, 100)], async (spoiled) => {
    await refusedAlone('STORE_DAMAGED')(spoiled)
    const { place, original, acknowledged } = spoiled
    assert.equal((await sourcebook(place, ['restore', '--replace', join(original.home, 'sourcebook')])).code, 0)
    await verifyStore(place, acknowledged)
  })

  const below = seeded(seed)
  const overwrite = (bytes) => {
    bytesOf(`${below(1e9)}`, 1 + below(4096)).copy(bytes, below(bytes.length))
    return bytes
  }
  const truncate = (bytes) => bytes.subarray(0, 1 + below(bytes.length - 1))
  const spoilers = Array.from({ length: times }, (_, n) => (n % 4 === 3 ? truncate : overwrite))
  let [noticed, round] = [0, 0]
  await withSpoiled(spoilers, ({ place, acknowledged }) =>
    withStore(place, async (book) => {
      noticed += Number((await faultsOf(book)).length > 0)
      const codes = Object.values(await tryEach(book, `after${round++}`))
      for (const one of acknowledged) await verifyWrites(book, [one]).catch((error) => codes.push(error.code))
      // Damage can lose a row without a trace, but is never to pass for a fault of the program.
      assert.ok(!codes.includes('INTERNAL'), `round ${round}: ${codes}`)
    }),
  )
  return `${times * 2} damaged files gave clear errors; the doctor found fault with ${noticed}`
}

export async function newerFormat() {
  const raise = (bytes) => {
    bytes.writeInt32BE(bytes.readInt32BE(VERSION_AT) + 1, VERSION_AT)
    return bytes
  }
  await withSpoiled([raise], refusedAlone('STORE_TOO_NEW'))
  return 'each database is refused with STORE_TOO_NEW, untouched, while the other works'
}
