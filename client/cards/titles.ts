/** How each tool's row is headed. The web tools are not here: the host draws their list of sources. */
import type { Part } from '../../plugin/config/index.ts'
import { defineStrings } from '../strings.ts'
import type { IconName } from '../ui/icon.tsx'

/** Each tool's part and icon, and the arguments that can sum a call up, best first. */
export const TOOLS = {
  kb_add: { part: 'knowledge', icon: 'book', subject: ['path', 'attachment_id'] },
  kb_add_url: { part: 'knowledge', icon: 'globe', subject: ['url'] },
  kb_search: { part: 'knowledge', icon: 'search', subject: ['query'] },
  kb_read: { part: 'knowledge', icon: 'document', subject: ['path'] },
  kb_list: { part: 'knowledge', icon: 'book', subject: ['path', 'kind'] },
  kb_stats: { part: 'knowledge', icon: 'book', subject: [] },
  kb_remove: { part: 'knowledge', icon: 'trash', subject: ['path'] },
  kb_remember: { part: 'knowledge', icon: 'bulb', subject: ['title'] },
  kb_experiences: { part: 'knowledge', icon: 'bulb', subject: ['query', 'tag'] },
  kb_ingest_session: { part: 'knowledge', icon: 'chat', subject: ['query', 'sessionId'] },
  read_attachment: { part: 'attachments', icon: 'attach', subject: ['query'] },
  list_attachments: { part: 'attachments', icon: 'attach', subject: [] },
  place_attachment: { part: 'attachments', icon: 'download', subject: ['target_path'] },
  visual_assist: { part: 'attachments', icon: 'image', subject: ['question'] },
  check_citations: { part: 'citations', icon: 'check', subject: [] },
} satisfies Record<string, { part: Part; icon: IconName; subject: string[] }>

export type ToolName = keyof typeof TOOLS

export const STRINGS = defineStrings<{
  titles: Record<ToolName, string>
  restore: string
  inspect: string
  running: string
}>({
  en: {
    titles: {
      kb_add: 'Import',
      kb_add_url: 'Clip page',
      kb_search: 'Search knowledge',
      kb_read: 'Read source',
      kb_list: 'List knowledge',
      kb_stats: 'Knowledge totals',
      kb_remove: 'Remove from knowledge',
      kb_remember: 'Remember',
      kb_experiences: 'Recall experiences',
      kb_ingest_session: 'Past sessions',
      read_attachment: 'Read attachment',
      list_attachments: 'List attachments',
      place_attachment: 'Place attachment',
      visual_assist: 'Describe image',
      check_citations: 'Check citations',
    },
    restore: 'Restore to knowledge',
    inspect: 'Inspect',
    running: 'Running',
  },
  zh: {
    titles: {
      kb_add: '导入知识库',
      kb_add_url: '剪藏网页',
      kb_search: '搜索知识库',
      kb_read: '阅读资料',
      kb_list: '列出知识',
      kb_stats: '知识库统计',
      kb_remove: '移出知识库',
      kb_remember: '记录经验',
      kb_experiences: '回顾经验',
      kb_ingest_session: '历史会话',
      read_attachment: '读取附件',
      list_attachments: '列出附件',
      place_attachment: '放置附件',
      visual_assist: '识别图片',
      check_citations: '核对引用',
    },
    restore: '恢复到知识库',
    inspect: '检查',
    running: '运行中',
  },
})
