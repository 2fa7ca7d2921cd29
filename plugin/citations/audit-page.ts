/** An audit as one HTML page that needs no script and no network, to hand to a colleague. */
import type { AuditedAnswer, CheckedCitation, CitationAudit, CitationTally, StoredPassage } from '#native'
import { placeOf, reasonOf, summaryOf, WORDING, type Wording } from './wording.ts'

/** Text that is already HTML. Only the `markup` tag makes it, so everything else is escaped. */
class Markup {
  readonly text: string

  constructor(text: string) {
    this.text = text
  }
}

type Content = Markup | string | number | false | undefined | Content[]

function render(content: Content): string {
  if (content instanceof Markup) return content.text
  if (Array.isArray(content)) return content.map(render).join('')
  return content === false ? '' : String(content ?? '').replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`)
}

function markup(strings: TemplateStringsArray, ...values: Content[]): Markup {
  return new Markup(String.raw({ raw: strings }, ...values.map(render)))
}

const STYLE = new Markup(`
:root { color-scheme: light dark; --quiet: light-dark(#61666b, #a4a9b0); --line: #8884; --sunken: #8881;
  --good: light-dark(#15803d, #4ade80); --bad: light-dark(#c62828, #ff8a80) }
body { max-width: 52rem; margin: 2.5rem auto; padding: 0 1.25rem; font: 15px/1.6 system-ui, sans-serif; overflow-wrap: anywhere }
h1 { margin: 0; font-size: 1.5rem } h2 { margin: 0; font-size: 1.05rem } h3 { margin: 1rem 0 0; font-size: .95rem }
section { margin-top: 2rem; padding-top: 1.25rem; border-top: 1px solid var(--line) }
p { margin: .35rem 0 } summary { cursor: pointer } details { margin: .5rem 0 }
.citation { padding: .5rem .9rem; border: 1px solid var(--line); border-radius: 8px }
blockquote { margin: .35rem 0; padding: .6rem .8rem; border-radius: 6px; background: var(--sunken); white-space: pre-wrap }
mark { background: #ffc53d55; color: inherit } small, .quiet, .retrieved { color: var(--quiet) }
.quoted { color: var(--good) } .mismatch, .unretrieved, .fault { color: var(--bad) } b { margin-right: .5rem }
`)

const time = (epochMs: number): string => `${new Date(epochMs).toISOString().slice(0, 19).replace('T', ' ')} UTC`

function summary(t: Wording, tally: CitationTally, openClaims?: number): Content {
  return summaryOf(t, tally, openClaims).map(({ text, isFault }, index) => [
    index > 0 && ' · ',
    isFault ? markup`<span class="fault">${text}</span>` : text,
  ])
}

function stored(t: Wording, heading: string, passage: StoredPassage): Markup {
  const { text, marks, origin, shownAt, sha256 } = passage
  const pieces = marks.map(([start, end], index) => [
    text.slice(marks[index - 1]?.[1] ?? 0, start),
    markup`<mark>${text.slice(start, end)}</mark>`,
  ])
  return markup`<p><small>${heading}: ${placeOf(passage)}</small></p>
<blockquote>${pieces}${text.slice(marks.at(-1)?.[1] ?? 0)}</blockquote>
<p><small>${t.origin[origin]} · ${time(shownAt)}${sha256 && ` · SHA-256 ${sha256}`}</small></p>`
}

function citation(t: Wording, checked: CheckedCitation): Markup {
  const { status, passage, nearest } = checked
  const isFault = status === 'mismatch' || status === 'unretrieved'
  return markup`<details class="citation"${isFault && markup` open`}>
<summary><b class="${status}">${t.status[status]}</b>${checked.citation}</summary>
<p>${reasonOf(t, checked)}</p>
<p><small>${t.inAnswer}</small></p><blockquote>${checked.quotation ?? checked.sentence}</blockquote>
${passage && stored(t, t.asRead, passage)}${nearest && stored(t, t.nearest, nearest)}
</details>`
}

function section(t: Wording, answer: AuditedAnswer): Markup {
  const claims = answer.unresolvedClaims.map((claim) => markup`<li>${claim}</li>`)
  return markup`<section>
<h2>${t.turn(answer.turn)}: ${answer.question}</h2>
<p class="quiet">${answer.time !== undefined && `${time(answer.time)} · `}${summary(t, answer.tally, claims.length)}</p>
<details><summary class="quiet">${t.wholeAnswer}</summary><blockquote>${answer.answer}</blockquote></details>
${answer.citations.map((checked) => citation(t, checked))}
${claims.length > 0 && markup`<h3>${t.openClaims}</h3><ul>${claims}</ul>`}
${answer.truncated && markup`<p class="fault">${t.truncated}</p>`}
</section>`
}

export function auditPage(language: keyof typeof WORDING, audit: CitationAudit): string {
  const t = WORDING[language]
  const heading = audit.title ? `${t.audit}: ${audit.title}` : t.audit
  return markup`<!doctype html>
<html lang="${language}">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${heading}</title>
<style>${STYLE}</style>
<h1>${heading}</h1>
<p><small>${audit.session}</small></p>
<p>${audit.answers.length > 0 ? summary(t, audit.tally) : t.nothingCited}</p>
<p class="quiet">${t.caveat}</p>
${audit.warnings.map((warning) => markup`<p class="fault">${warning}</p>`)}
${audit.answers.map((answer) => section(t, answer))}
</html>
`.text
}
