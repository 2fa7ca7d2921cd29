// The public tool names, and what a request to the model says about tools.

export const TOOLS = {
  search: [
    'verified_search',
    'verified_research',
    'verified_json_selection',
    'verified_json_numeric_extrema',
    'verified_json_projection',
  ],
  knowledge: [
    'kb_add',
    'kb_add_url',
    'kb_search',
    'kb_read',
    'kb_list',
    'kb_stats',
    'kb_remove',
    'kb_remember',
    'kb_experiences',
    'kb_ingest_session',
  ],
  attachments: ['read_attachment', 'place_attachment', 'list_attachments', 'add_image_to_context', 'visual_assist'],
  citations: ['check_citations'],
}

export const ALL_TOOLS = Object.values(TOOLS).flat()

export const toolNamesOf = (request) => request.tools.map((tool) => tool.function.name)

export const systemPromptOf = (request) => request.messages.find(({ role }) => role === 'system').content
