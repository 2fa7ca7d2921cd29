// Answers made from search hits: a sentence of a hit, quoted faithfully or spoiled, in one of many layouts.

/** A seeded source of choices. */
export function chooser(seed) {
  let state = seed
  const below = (bound) => Math.floor(((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32) * bound)
  return { below, pick: (items) => items[below(items.length)] }
}

const HAN = /\p{Script=Han}/u
const isChinese = (text) => HAN.test(text)
const letters = (text) => text.replace(/[^\p{L}\p{N}]/gu, '').toLowerCase()

const PLACES = {
  en: [
    ({ path, first, last }) => `${path}:${first === last ? first : `${first}-${last}`}`,
    ({ path, first, last }) => `\`${path}:${first}-${last}\``,
    ({ path, first, last }) => `${path}, lines ${first}–${last}`,
    ({ path, first, last }) => `[source](${encodeURI(path)}#L${first}-L${last})`,
  ],
  zh: [
    ({ path, first, last }) => `${path} 第${first === last ? first : `${first}–${last}`}行`,
    ({ path, first, last }) => `\`${path}\` 第 ${first}-${last} 行`,
    ({ path, first, last }) => `${path}:${first}-${last}`,
  ],
}

const LAYOUTS = {
  en: [
    (words, place) => `The text says “${words}” (${place}).`,
    (words, place) => `According to ${place}, "${words}"`,
    (words, place) => `This is covered in ${place}:\n\n> ${words}\n\nThat should settle it.`,
    (words, place) => `> ${words}\n>\n> — ${place}`,
    (words, place) => `One passage is relevant: “${words}” [1]\n\nSources:\n[1] ${place}`,
    (words, place) => `- "${words}" (${place})\n- Nothing else was found.`,
  ],
  zh: [
    (words, place) => `文中写道：“${words}”（${place}）。`,
    (words, place) => `根据${place}，「${words}」`,
    (words, place) => `原文如下（${place}）：\n\n> ${words}\n\n以上供参考。`,
    (words, place) => `> ${words}\n\n来源：${place}`,
    (words, place) => `相关内容是「${words}」[1]。\n\n参考资料：\n1. ${place}`,
  ],
}

/** The sentences of a hit that can be quoted, each with its line. Code, tables and HTML are passed over. */
export function sentencesOf({ text, startLine }) {
  return text.split('\n').flatMap((line, index) => {
    if (/^( {4}|\t|\s*[|<#`{])/.test(line)) return []
    const sentences = line.replace(/^[\s>*+-]*(\d+\. )?/, '').split(/(?<=[。！？])|(?<=[.!?]) (?=[A-Z])/)
    const isProse = (words) => words.match(/\p{Script=Han}/gu)?.length >= 12 || words.match(/[a-z]+ /g)?.length >= 8
    const whole = sentences.map((words) => words.trim()).filter((words) => /[。！？.!?]$/.test(words))
    return whole
      .filter((words) => isProse(words) && words.length < 400)
      .map((words) => ({ words, line: startLine + index }))
  })
}

/** Where the words of a sentence start and end, apart from those in the targets of links. */
function wordsOf(sentence) {
  const visible = sentence.replace(/\]\([^)]*\)|<[^>]*>/g, (hidden) => ' '.repeat(hidden.length))
  const found = visible.matchAll(isChinese(sentence) ? /\p{Script=Han}/gu : /(?<=^| )[a-z]{2,}(?= )/g)
  return { visible, words: Array.from(found, ({ index, 0: word }) => [index, index + word.length]) }
}

const splice = (text, [start, end], insert) => text.slice(0, start) + insert + text.slice(end)

/** Each gives the words as a careful writer might quote them, or nothing if it does not apply. */
export const FAITHFUL = {
  verbatim: (words) => words,
  'without Markdown': (words) => words.replace(/(?<!!)\[([^\]]*)\]\([^()]*\/[^()]*\)/g, '$1').replace(/\*\*|`/g, ''),
  'other spacing and width': (words) =>
    isChinese(words)
      ? words
          .replace(/(?<=\p{Script=Han}) | (?=\p{Script=Han})/gu, '')
          .replace(/[，：；]/g, (mark) => mark.normalize('NFKC'))
      : words.replace(/ /g, '  ').replaceAll("'", '’'),
  'with an ellipsis'(words) {
    const clauses = words.split(/(?<=，|, )/)
    const isPlain = !/[[\]()“”"「」]/.test(words)
    if (isPlain && clauses.length > 2) return [clauses[0], ...clauses.slice(2)].toSpliced(1, 0, '… ').join('')
  },
}

/** Each changes what the words say, or gives nothing if it does not apply. */
export const ALTERED = {
  'changed digit'(words, { pick }) {
    const digit = pick([...wordsOf(words).visible.matchAll(/\d/g)])
    return digit && splice(words, [digit.index, digit.index + 1], (Number(digit[0]) + 1) % 10)
  },
  'changed word': (words, { pick }) => splice(words, pick(wordsOf(words).words), isChinese(words) ? '蓝' : 'purple'),
  'dropped word': (words, { pick }) => splice(words, pick(wordsOf(words).words.slice(2, -2)) ?? [0, 0], ''),
  'added negation'(words, { pick }) {
    const [start] = pick(wordsOf(words).words)
    return splice(words, [start, start], isChinese(words) ? '不' : 'not ')
  },
  'dropped negation'(words) {
    const found = /不|没有|\b(not|never) /.exec(wordsOf(words).visible)
    return found && splice(words, [found.index, found.index + found[0].length], '')
  },
}

function answerOf(words, place, choose) {
  const language = isChinese(words) ? 'zh' : 'en'
  return choose.pick(LAYOUTS[language])(words, place.url ?? choose.pick(PLACES[language])(place))
}

/** `{ group, kind, answer }` for each way to cite one sentence of a hit. `document` is the whole text of its file. */
export function* answersFor(hit, document, choose) {
  const sentence = choose.pick(sentencesOf(hit))
  if (!sentence) return
  const { words, line } = sentence
  const { path } = hit
  const right = () =>
    choose.pick([
      { path, first: line, last: line },
      { path, first: hit.startLine, last: hit.endLine },
    ])
  const make = (group, kind, text, place) => ({ group, kind, answer: answerOf(text, place, choose) })

  for (const [kind, restyle] of Object.entries(FAITHFUL)) {
    const text = restyle(words)
    if (text) yield make('faithful', kind, text, right())
  }
  const whole = letters(document)
  for (const [kind, alter] of Object.entries(ALTERED)) {
    const text = wordsOf(words).words.length > 0 && alter(words, choose)
    if (text && !whole.includes(letters(text))) yield make('altered', kind, text, right())
  }
  const lines = document.split('\n')
  const other = Math.max(1, line + choose.pick([-9, -4, -2, -1, 1, 2, 4, 9]))
  if (!letters(lines[other - 1] ?? '').includes(letters(words))) {
    yield make('wrong place', 'another line', words, { path, first: other, last: other })
  }
  const beyond = lines.length + 5 + choose.below(50)
  yield {
    group: 'wrong place',
    kind: 'lines never shown',
    answer: `This is documented (${path}:${beyond}-${beyond + 3}).`,
  }
  yield make('invented source', 'file', words, { ...right(), path: path.replace(/[^/]+$/, 'old-$&') })
  yield make('invented source', 'URL', words, { url: `https://docs.example/${choose.below(1e6)}` })
}
