/** Renders Markdown tokens as React elements. No part of the source becomes markup, and no image is loaded. */
import type { MarkedToken, Token, Tokens } from 'marked'
import { createElement, Fragment, type ReactNode } from 'react'
import { Icon } from '../ui/icon.tsx'
import { ExternalLink } from '../ui/link.tsx'

const ENTITY = /&(?:#\d{1,7}|#x[\da-f]{1,6}|[a-z][a-z\d]{1,30});/gi
const characters = new Map<string, string>()

/** The parser is handed only a lone entity, such as `&nbsp;`. */
function characterOf(entity: string): string {
  const known = characters.get(entity) ?? new DOMParser().parseFromString(`<p>${entity}`, 'text/html').body.textContent
  characters.set(entity, known)
  return known
}

function Table({ header, rows }: Tokens.Table): ReactNode {
  const row = (cells: Tokens.TableCell[], key: number): ReactNode => (
    <tr key={key}>
      {cells.map(({ header, align, tokens }, key) =>
        createElement(header ? 'th' : 'td', { key, style: { textAlign: align } }, <Markdown tokens={tokens} />),
      )}
    </tr>
  )
  return (
    <div className="sb-table">
      <table>
        <thead>{row(header, 0)}</thead>
        <tbody>{rows.map(row)}</tbody>
      </table>
    </div>
  )
}

function render(token: MarkedToken): ReactNode {
  const inner = 'tokens' in token && token.tokens && <Markdown tokens={token.tokens} />
  switch (token.type) {
    case 'heading':
      // Below the dialog's own heading.
      return createElement(`h${Math.min(6, token.depth + 2)}`, null, inner)
    case 'paragraph':
      return <p>{inner}</p>
    case 'blockquote':
    case 'strong':
    case 'em':
    case 'del':
      return createElement(token.type, null, inner)
    case 'br':
    case 'hr':
      return createElement(token.type)
    case 'list':
      return createElement(
        token.ordered ? 'ol' : 'ul',
        { start: token.start || undefined },
        <Markdown tokens={token.items} />,
      )
    case 'list_item':
      return <li>{inner}</li>
    case 'checkbox':
      return token.checked ? '☑ ' : '☐ '
    case 'table':
      return <Table {...token} />
    case 'code':
      return <pre>{token.text}</pre>
    case 'codespan':
      return <code>{token.text}</code>
    case 'link':
      return <ExternalLink href={token.href}>{inner}</ExternalLink>
    case 'image':
      return (
        <span className="sb-image">
          <Icon name="image" size={14} /> {token.text}
        </span>
      )
    case 'html':
      if (/^<br\s*\/?>$/i.test(token.text)) return <br />
      return createElement(token.block ? 'div' : 'span', { className: 'sb-markup' }, token.text)
    case 'text':
      return inner || token.text.replace(ENTITY, characterOf)
    case 'escape':
      return token.text
    default:
      return null
  }
}

export function Markdown({ tokens }: { tokens: Token[] }): ReactNode {
  return tokens.map((token, key) => <Fragment key={key}>{render(token as MarkedToken)}</Fragment>)
}
