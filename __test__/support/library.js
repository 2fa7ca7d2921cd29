// A host whose knowledge base holds a small library: two topics, a clip, an experience, and a document full of HTML.
import { startHost } from './host.js'
import { startWeb } from './web.js'

export const CLIP_URL = 'https://blog.example/kafka-rebalance'
export const HOSTILE_TITLE = '<img src=x onerror="window.ran=1"> Kafka'

const numbered = (count, line) => Array.from({ length: count }, (_, index) => line(index + 1)).join('\n')

const FILES = {
  'kafka/brokers.md':
    '# Kafka brokers\n\nA **broker** holds partitions. Each partition has replicas.\n\n| Port | Use |\n|---|---|\n| 9092 | clients &amp; tools |\n',
  'kafka/consumers.md': '# Kafka consumers\n\nA consumer reads a partition from a broker.\n',
  'kafka/runbook.md': `# Kafka runbook\n\n${numbered(3000, (step) => (step === 1500 ? 'Rotate the zebra certificate.\n' : `Step ${step}: check the broker and its partition.\n`))}\nThe last line.\n`,
  'kafka/hostile.md': [
    `# ${HOSTILE_TITLE}`,
    '<script>window.ran=1</script>',
    '<iframe src="https://frame.example/"></iframe>',
    'A broker, a partition and a walrus: [run](javascript:window.ran=1) ![pixel](https://pixel.example/p.png) <b onmouseover="window.ran=1">bold</b>',
  ].join('\n\n'),
  '菜谱/红烧肉.md': '# 红烧肉\n\n五花肉加酱油和冰糖，小火红烧。\n',
  '菜谱/红烧鱼.md': '# 红烧鱼\n\n鱼煎过以后加酱油和冰糖，小火红烧。\n',
  '菜谱/红烧排骨.md': '# 红烧排骨\n\n排骨加酱油和冰糖，小火红烧。\n',
}

const CLIP = `<title>Kafka rebalancing</title><article>${'<p>When a consumer leaves, the broker hands each partition to another consumer.</p>'.repeat(8)}</article>`

const EXPERIENCE = {
  title: 'Kafka consumer lag',
  problem: 'A consumer fell behind on one partition.',
  solution: 'Move the partition to an idle broker.',
}

/** Resolves with a running host, whose library has nine items. Call `dispose` when done. */
export async function startLibrary() {
  const web = await startWeb({ [CLIP_URL]: CLIP })
  const host = await startHost({ files: FILES, env: web.env })
  const session = await host.newSession()
  await host.callTool(session, 'kb_add', { path: '.' })
  await host.callTool(session, 'kb_add_url', { url: CLIP_URL })
  await host.callTool(session, 'kb_remember', EXPERIENCE)
  await web.close()
  return Object.assign(host, { call: (tool, args) => host.callTool(session, tool, args) })
}
