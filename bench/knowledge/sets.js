// The retrieval sets of the data folder: each has corpus.jsonl.gz, queries.jsonl.gz and qrels.tsv.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'

function jsonLines(data, set, name) {
  const text = gunzipSync(readFileSync(join(data, 'retrieval', set, `${name}.jsonl.gz`))).toString()
  return text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
}

export const queriesOf = (data, set) => jsonLines(data, set, 'queries')

/** Each document's id, and the text that every engine is given for it. */
export function documentsOf(data, set) {
  return jsonLines(data, set, 'corpus').map(({ _id: id, title, text }) => ({
    id,
    text: title && !text.startsWith('# ') ? `# ${title}\n\n${text}` : text,
  }))
}

/** For each query's id, the grade of each relevant document's id. */
export function gradesOf(data, set) {
  const grades = new Map()
  for (const row of readFileSync(join(data, 'retrieval', set, 'qrels.tsv'), 'utf8')
    .trim()
    .split(/\r?\n/)
    .slice(1)) {
    const [query, document, grade] = row.split('\t')
    grades.set(query, (grades.get(query) ?? new Map()).set(document, Number(grade)))
  }
  return grades
}
