/**
 * What verdicts are called, for the model, the command line, the audit page and the browser alike.
 * No sentence here may say more than that a source has some words.
 */
import type { CheckedCitation, CitationFinding, CitationStatus, CitationTally, Origin, StoredPassage } from '#native'

/** Where a passage is, as it would be cited. */
export function placeOf({ source, startLine, endLine, page }: StoredPassage): string {
  const lines = startLine === undefined ? '' : `:${startLine}${endLine === startLine ? '' : `-${endLine}`}`
  return `${source}${lines}${page === undefined ? '' : ` p.${page}`}`
}

/** One part of the line that sums up a check. */
export interface SummaryPart {
  text: string
  isFault: boolean
}

const counted = (count: number, one: string, many: string): string => `${count} ${count === 1 ? one : many}`

const en = {
  status: {
    quoted: 'Quote matches',
    retrieved: 'Read',
    mismatch: 'Not found',
    unretrieved: 'Not read',
  } satisfies Record<CitationStatus, string>,
  finding: {
    quote_matches: () => 'The source has these words.',
    place_read: () => 'The session read this. A paraphrase is not judged.',
    provider_text: () => "Only a search provider's excerpt was seen, not the page itself.",
    read_by_host: () => "Read with the host's own tools; not compared.",
    supplied_by_user: () => 'Supplied by the user; not compared.',
    receipts_gone: () => 'Read, but no receipt is kept; not compared.',
    quote_differs: () => 'These words are not in what the session read of this source.',
    quote_elsewhere: (place) => `These words are at ${place}, not at the cited place.`,
    quote_in_other_source: (place) => `These words are in ${place}, not in this source.`,
    negation_dropped: () => 'In the source these words follow a negation, which the answer leaves out.',
    place_not_shown: () => 'The session was not shown this place, or not all of it.',
    title_only: () => 'The session saw only the title of this search result.',
    never_read: () => "No tool showed the session this source's text.",
  } satisfies Record<CitationFinding, (place: string) => string>,
  origin: {
    knowledge: 'Knowledge base',
    attachment: 'Attachment',
    session: 'Past session',
    fetched: 'Fetched page',
    feed: 'Fetched JSON feed',
    provider: 'Search provider',
  } satisfies Record<Origin, string>,
  figures: (figures: string[]) => `Figures not in the passage: ${figures.join(', ')}.`,
  changed: 'The source has changed since it was read.',
  sources: (count: number) => counted(count, 'source', 'sources'),
  quoted: (count: number) => counted(count, 'quote matches', 'quotes match'),
  mismatch: (count: number) => `${count} not found`,
  unretrieved: (count: number) => `${count} not read`,
  open: (count: number) => counted(count, 'claim unresolved', 'claims unresolved'),
  openClaims: 'Research left these claims unresolved',
  inAnswer: 'In the answer',
  asRead: 'As the session read it',
  nearest: 'Nearest passage that the session read',
  truncated: 'This answer is too long for all of it to be checked.',
  caveat: 'This shows what the sources say, not that it is true.',
  audit: 'Citation audit',
  turn: (turn: number) => `Turn ${turn}`,
  wholeAnswer: 'The whole answer',
  nothingCited: 'No answer in this session cites a source.',
}

const zh: typeof en = {
  status: { quoted: '引文相符', retrieved: '已读取', mismatch: '未找到', unretrieved: '未读取' },
  finding: {
    quote_matches: () => '来源中有这段原文。',
    place_read: () => '本会话读过此处。转述的内容不作判断。',
    provider_text: () => '只见过搜索服务给出的摘要，没有读过网页本身。',
    read_by_host: () => '由宿主自带的工具读取，未比对。',
    supplied_by_user: () => '由用户提供，未比对。',
    receipts_gone: () => '读过，但没有保留阅读记录，未比对。',
    quote_differs: () => '本会话读到的该来源内容中没有这段话。',
    quote_elsewhere: (place) => `这段话在 ${place}，不在所引位置。`,
    quote_in_other_source: (place) => `这段话出自 ${place}，不在该来源中。`,
    negation_dropped: () => '原文在这段话之前有否定词，回答略去了它。',
    place_not_shown: () => '本会话没有读到所引位置，或只读到一部分。',
    title_only: () => '本会话只见过这条搜索结果的标题。',
    never_read: () => '没有任何工具向本会话展示过该来源的内容。',
  },
  origin: {
    knowledge: '知识库',
    attachment: '附件',
    session: '历史会话',
    fetched: '抓取的网页',
    feed: '抓取的 JSON 数据',
    provider: '搜索服务',
  },
  figures: (figures) => `原文中没有的数字：${figures.join('、')}。`,
  changed: '该来源在读取之后已有改动。',
  sources: (count) => `${count} 个来源`,
  quoted: (count) => `${count} 处引文相符`,
  mismatch: (count) => `${count} 处未找到`,
  unretrieved: (count) => `${count} 处未读取`,
  open: (count) => `${count} 项待证实`,
  openClaims: '检索后仍未证实的内容',
  inAnswer: '回答中',
  asRead: '本会话读到的原文',
  nearest: '本会话读到的最接近的原文',
  truncated: '回答过长，只核对了一部分。',
  caveat: '这只说明来源是这样写的，不代表内容属实。',
  audit: '引用核对报告',
  turn: (turn) => `第 ${turn} 轮`,
  wholeAnswer: '完整回答',
  nothingCited: '本会话的回答没有引用任何来源。',
}

export const WORDING = { en, zh }
export type Wording = typeof en

/** Why a citation has its status, in a sentence or two. */
export function reasonOf(t: Wording, { finding, nearest, missingFigures, changed }: CheckedCitation): string {
  const sentences = [t.finding[finding](nearest ? placeOf(nearest) : '')]
  if (missingFigures) sentences.push(t.figures(missingFigures))
  if (changed) sentences.push(t.changed)
  return sentences.join(' ')
}

/** The parts of a line such as "4 sources · 3 quotes match · 1 not found". */
export function summaryOf(t: Wording, tally: CitationTally, openClaims = 0): SummaryPart[] {
  const counts = { ...tally, open: openClaims }
  return (['sources', 'quoted', 'mismatch', 'unretrieved', 'open'] as const)
    .filter((key) => counts[key] > 0)
    .map((key) => ({ text: t[key](counts[key]), isFault: key === 'mismatch' || key === 'unretrieved' }))
}
