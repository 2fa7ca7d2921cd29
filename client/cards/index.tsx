/** A tool's row in the transcript: what was done and to what, opening to what the model was shown. */
import { type ReactNode, useState } from 'react'
import type { Area } from '../area.ts'
import { readToolCall } from '../host/probes.ts'
import { useStrings } from '../strings.ts'
import { Icon } from '../ui/icon.tsx'
import styles from './cards.css'
import { piecesOf } from './sources.ts'
import { STRINGS, type ToolName, TOOLS } from './titles.ts'

function Result({ text }: { text: string }): ReactNode {
  return piecesOf(text).map(({ labels, text }, key) =>
    labels ? (
      <figure key={key}>
        <figcaption>
          {Object.entries(labels).map(([name, value]) => (
            <span key={name}>
              {name} <b>{value}</b>
            </span>
          ))}
        </figcaption>
        <pre>{text}</pre>
      </figure>
    ) : (
      <p key={key}>{text}</p>
    ),
  )
}

function ToolRow({ tool, props }: { tool: ToolName; props: object }): ReactNode {
  const t = useStrings(STRINGS)
  const [open, setOpen] = useState(false)
  const { args, result, failed, inspect } = readToolCall(props)
  const subject = TOOLS[tool].subject.map((name) => args[name]).find((value) => typeof value === 'string')
  return (
    <details
      className="sb-tool"
      data-failed={failed || undefined}
      onToggle={(event) => setOpen(event.currentTarget.open)}
    >
      <summary className="sb-tool-head" title={tool}>
        {result === undefined ? <span className="sb-spinner" /> : <Icon name={failed ? 'warning' : TOOLS[tool].icon} />}
        <span>{args.restore === true ? t.restore : t.titles[tool]}</span>
        {subject && <span className="sb-ellipsis">{subject}</span>}
        {result && (
          <span className="sb-ellipsis sb-tool-outcome">
            {piecesOf(result.slice(0, 400))[0]?.text.split(/\n|<source/)[0]}
          </span>
        )}
      </summary>
      {open && (
        <div className="sb-tool-body" tabIndex={0}>
          <div className="sb-tool-call">
            <code>
              {tool} {JSON.stringify(args)}
            </code>
            {inspect && (
              <button type="button" className="sb-button" onClick={inspect}>
                {t.inspect}
              </button>
            )}
          </div>
          {result === undefined ? <p>{t.running}</p> : <Result text={result} />}
        </div>
      )}
    </details>
  )
}

export const cards: Area = {
  styles: [styles],
  mount(page) {
    for (const tool of Object.keys(TOOLS) as ToolName[]) {
      // A part that is off may have left its tools' names to another plugin.
      if (!page.status[TOOLS[tool].part].on) continue
      page.slot('tool.call.toolview', { key: tool }, (props) => <ToolRow tool={tool} props={props} />)
    }
  },
}
