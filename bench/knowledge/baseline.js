// The design of dsh-knowledge, rebuilt from its public description: node:sqlite, an FTS5 trigram index over chunks of
// 800 characters with 120 of overlap, words joined by OR and ranked by bm25(), and LIKE for words under three characters.
//
// The description leaves the query side open, so there are two readings:
//   literal   words end at spaces and punctuation, and LIKE only fills the places that FTS5 leaves empty. Faster.
//   generous  Chinese is also cut into trigrams, and short words always count, by their rarity. Better answers.
import { readdirSync, readFileSync, statSync } from 'node:fs'
import { basename, join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'

const CHUNK = 800
const OVERLAP = 120
const CJK_RUN = /([\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}ー]+)/u
const LIKE = `(body LIKE ? ESCAPE '\\')`

/** Whole lines up to CHUNK characters; a longer line is cut. */
export function chunksOf(text) {
  const pieces = text.split(/\r?\n/).flatMap((content, nth) => {
    const cuts = []
    for (let at = 0; at === 0 || at + OVERLAP < content.length; at += CHUNK - OVERLAP) {
      cuts.push({ line: nth + 1, text: content.slice(at, at + CHUNK) })
    }
    return cuts
  })
  const chunks = []
  for (let from = 0, to = 0; to < pieces.length;) {
    let size = 0
    to = from
    do size += pieces[to++].text.length + 1
    while (to < pieces.length && size + pieces[to].text.length <= CHUNK)
    const body = pieces.slice(from, to).map((piece) => piece.text)
    if (body.some((line) => line.trim()))
      chunks.push({ body: body.join('\n'), start: pieces[from].line, end: pieces[to - 1].line })
    const room = Math.min(OVERLAP, CHUNK - (pieces[to]?.text.length ?? 0))
    let next = to
    for (let kept = 0; next - 1 > from; next--) {
      kept += pieces[next - 1].text.length + 1
      if (kept > room) break
    }
    from = next
  }
  return chunks
}

function trigrams(word) {
  const characters = Array.from(word)
  if (!CJK_RUN.test(word) || characters.length <= 3) return [word]
  return characters.slice(2).map((_, at) => characters.slice(at, at + 3).join(''))
}

function wordsOf(query, reading) {
  let words = query.toLowerCase().match(/[\p{L}\p{N}_]+(?:[.-][a-z0-9_]+)*/gu) ?? []
  if (reading === 'generous') words = words.flatMap((word) => word.split(CJK_RUN).filter(Boolean)).flatMap(trigrams)
  words = [...new Set(words)]
  const long = words.filter((word) => Array.from(word).length >= 3)
  // As substrings, "a", "of" and "is" match nearly everything.
  const short = words.filter((word) => !long.includes(word) && (long.length === 0 || CJK_RUN.test(word)))
  return { long, patterns: short.map((word) => `%${word.replaceAll('_', '\\_')}%`) }
}

export class Baseline {
  #database
  #statements = new Map()

  constructor(file) {
    this.#database = new DatabaseSync(file)
    this.#database.exec(`
      PRAGMA journal_mode = WAL;
      PRAGMA synchronous = NORMAL;
      CREATE TABLE IF NOT EXISTS docs (id INTEGER PRIMARY KEY, path TEXT UNIQUE, title TEXT, mtime REAL);
      CREATE TABLE IF NOT EXISTS chunks (id INTEGER PRIMARY KEY, doc INTEGER, start INTEGER, end INTEGER, body TEXT);
      CREATE INDEX IF NOT EXISTS chunks_doc ON chunks (doc);
      CREATE VIRTUAL TABLE IF NOT EXISTS fts USING fts5 (body, content = chunks, content_rowid = id, tokenize = trigram)`)
  }

  #sql(text) {
    if (!this.#statements.has(text)) this.#statements.set(text, this.#database.prepare(text))
    return this.#statements.get(text)
  }

  /** Imports a folder's new files in one transaction, and passes over those whose time is unchanged. */
  addFolder(folder) {
    this.#database.exec('BEGIN')
    for (const entry of readdirSync(folder, { recursive: true, withFileTypes: true })) {
      if (!entry.isFile()) continue
      const path = join(entry.parentPath, entry.name)
      const { mtimeMs } = statSync(path)
      if (this.#sql('SELECT mtime FROM docs WHERE path = ?').get(path)?.mtime === mtimeMs) continue
      const text = readFileSync(path, 'utf8')
      const title = text.match(/^# +(.+)/m)?.[1] ?? basename(path)
      const doc = this.#sql('INSERT INTO docs VALUES (NULL, ?, ?, ?)').run(path, title, mtimeMs).lastInsertRowid
      for (const { body, start, end } of chunksOf(text)) {
        const id = this.#sql('INSERT INTO chunks VALUES (NULL, ?, ?, ?, ?)').run(doc, start, end, body).lastInsertRowid
        this.#sql('INSERT INTO fts (rowid, body) VALUES (?, ?)').run(id, body)
      }
    }
    this.#database.exec('COMMIT')
  }

  search(query, limit, reading) {
    const { long, patterns } = wordsOf(query, reading)
    const merges = reading === 'generous' && patterns.length > 0
    const scores = new Map()
    if (long.length > 0) {
      const match = this.#sql(
        'SELECT rowid AS id, bm25(fts) AS score FROM fts WHERE fts MATCH ? ORDER BY score LIMIT ?',
      )
      for (const { id, score } of match.all(long.map((word) => `"${word}"`).join(' OR '), merges ? 1000 : limit)) {
        scores.set(id, -score)
      }
    }
    if (merges) {
      const { total } = this.#sql('SELECT max(id) AS total FROM chunks').get()
      for (const pattern of patterns) {
        const rows = this.#sql(`SELECT id FROM chunks WHERE ${LIKE}`).all(pattern)
        const rarity = Math.log(1 + (total - rows.length + 0.5) / (rows.length + 0.5))
        for (const { id } of rows) scores.set(id, (scores.get(id) ?? 0) + rarity)
      }
    } else if (patterns.length > 0 && scores.size < limit) {
      const scan = this.#sql(
        `SELECT id, ${patterns.map(() => LIKE).join(' + ')} AS n FROM chunks ORDER BY n DESC LIMIT ?`,
      )
      for (const { id, n } of scan.all(...patterns, limit)) if (n > 0 && !scores.has(id)) scores.set(id, -1 / n)
    }
    const hit = this.#sql(
      'SELECT path, title, start, end, body FROM chunks JOIN docs ON docs.id = doc WHERE chunks.id = ?',
    )
    const best = [...scores].toSorted((a, b) => b[1] - a[1]).slice(0, limit)
    return best.map(([id, score]) => ({ ...hit.get(id), score }))
  }

  close() {
    this.#database.close()
  }
}
