/** Tells the user why a part that should be on is off. */
import { type ReactNode, useState } from 'react'
import type { Part } from '../plugin/config/index.ts'
import type { Area } from './area.ts'
import { usePage } from './host/page.tsx'
import { defineStrings, useStrings } from './strings.ts'
import { Icon, IconButton } from './ui/icon.tsx'

const STRINGS = defineStrings({
  en: {
    parts: { search: 'web search', knowledge: 'knowledge base', attachments: 'attachments', citations: 'citations' },
    off: (parts: string[]) => `Sourcebook switched off: ${parts.join(', ')}`,
    dismiss: 'Dismiss',
  },
  zh: {
    parts: { search: '网页搜索', knowledge: '知识库', attachments: '附件', citations: '引用核对' },
    off: (parts) => `Sourcebook 已停用：${parts.join('、')}`,
    dismiss: '关闭提示',
  },
})

function Problems(): ReactNode {
  const t = useStrings(STRINGS)
  const { status } = usePage()
  const [dismissed, setDismissed] = useState(false)
  const partsByProblem = new Map<string, string[]>()
  for (const part of Object.keys(status) as Part[]) {
    const { problem } = status[part]
    if (problem) partsByProblem.set(problem, [...(partsByProblem.get(problem) ?? []), t.parts[part]])
  }
  if (dismissed || partsByProblem.size === 0) return null
  return (
    <div className="sb-problems" role="alert">
      <Icon name="warning" />
      <div>
        {[...partsByProblem].map(([problem, parts]) => (
          <p key={problem}>
            <strong>{t.off(parts)}</strong>
            {problem}
          </p>
        ))}
      </div>
      <IconButton icon="close" label={t.dismiss} onClick={() => setDismissed(true)} />
    </div>
  )
}

export const problems: Area = {
  mount: (page) => page.slot('shell.overlay', { id: 'sourcebook-problems' }, Problems),
}
