import { globSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { expect, test } from '@jest/globals'
import { ROOT } from '../support/scratch.js'

const bundle = readFileSync(join(ROOT, 'lib/client.js'), 'utf8')

test('the client bundle is under 150 KB gzipped, and asks the host only for React', () => {
  expect(gzipSync(bundle).length).toBeLessThan(150_000)
  const required = new Set(Array.from(bundle.matchAll(/\brequire\("([^"]+)"\)/g), ([, name]) => name))
  expect([...required].sort()).toEqual(['react', 'react-dom', 'react/jsx-runtime'])
})

test('no class is defined by two folders, whose styles would then mix', () => {
  const definitions = globSync('client/**/*.css', { cwd: ROOT }).flatMap((sheet) => {
    const rules = readFileSync(join(ROOT, sheet), 'utf8').matchAll(/^\.([\w-]+)(?: \{|,)$/gm)
    return Array.from(rules, ([, name]) => ({ name, folder: dirname(sheet) }))
  })
  expect(definitions.filter(({ name }) => !name.startsWith('sb-'))).toEqual([])
  const clashes = definitions.filter((one) =>
    definitions.some(({ name, folder }) => name === one.name && folder !== one.folder),
  )
  expect(clashes).toEqual([])
})
