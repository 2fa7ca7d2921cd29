// MiniSearch over the baseline's chunks, with Intl.Segmenter for words. It keeps its index and text in memory.
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import MiniSearch from 'minisearch'
import { chunksOf } from './baseline.js'

const segmenter = new Intl.Segmenter('zh', { granularity: 'word' })

function tokenize(text) {
  const words = []
  for (const { isWordLike, segment } of segmenter.segment(text)) if (isWordLike) words.push(segment)
  return words
}

/** Indexes a folder, and gives a function that searches it and one that measures it as JSON. */
export function miniSearchOf(folder) {
  const index = new MiniSearch({ fields: ['body'], storeFields: ['path', 'start', 'end', 'body'], tokenize })
  let id = 0
  for (const entry of readdirSync(folder, { recursive: true, withFileTypes: true }).filter((one) => one.isFile())) {
    const path = join(entry.parentPath, entry.name)
    for (const chunk of chunksOf(readFileSync(path, 'utf8'))) index.add({ id: id++, path, ...chunk })
  }
  return {
    search: (query, limit) => index.search(query).slice(0, limit),
    bytes: () => Buffer.byteLength(JSON.stringify(index)),
  }
}
