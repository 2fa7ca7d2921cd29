/** The `search` group of the configuration. */
import * as z from 'zod'
import type { WebSettings } from '#native'

const MIB = 1024 * 1024
/** Timers and the engine both count in 32 bits. */
const positive = z
  .int()
  .min(1)
  .max(2 ** 31 - 1)
const name = z.string().trim().min(1)

export const searchConfig = z.object({
  enabled: z.boolean().default(true),
  backend: z.enum(['auto', 'deepseek', 'messages', 'host']).default('auto'),
  apiKeyEnv: name.default('DEEPSEEK_API_KEY'),
  apiKey: z.string().optional(),
  baseURL: z.string().trim().optional(),
  model: name.default('deepseek-v4-flash'),
  apiVersion: name.default('2023-06-01'),
  maxTokens: positive.default(4096),
  maxUses: positive.default(5),
  maxResults: positive.default(8),
  maxExcerpts: z.int().min(0).max(20).default(8),
  searchTimeoutMs: positive.default(60_000),
  excerptTimeoutMs: positive.default(4000),
  fetchTimeoutMs: positive.default(30_000),
  researchTimeoutMs: positive.default(150_000),
  researchMaxResults: z.int().min(4).max(32).default(24),
  reviewClaims: z.boolean().default(true),
  reviewModel: name.optional(),
  reviewTimeoutMs: positive.default(45_000),
  maxPageBytes: positive.default(4 * MIB),
  maxDocumentBytes: positive.default(32 * MIB),
  intranetHosts: z.array(name).default([]),
  fakeIpRanges: z.array(name).default(['198.18.0.0/15']),
  timeContext: z.boolean().default(true),
})

/** The first of these variables that is set. The host lets no `.env` file set any that is read here. */
function variable(...names: string[]): string | undefined {
  return names.map((one) => process.env[one]?.trim()).find(Boolean)
}

/** What the engine needs of this group and of the environment. The key travels with each call instead. */
export function webSettings(config: z.output<typeof searchConfig>): WebSettings {
  const { apiKey: _apiKey, backend, baseURL, reviewModel, ...shared } = config
  return {
    ...shared,
    backend: backend === 'auto' ? undefined : backend,
    baseUrl: baseURL || variable('DEEPSEEK_SEARCH_BASE_URL'),
    reviewModel: config.reviewClaims ? reviewModel : undefined,
    environment: {
      httpsProxy: variable('HTTPS_PROXY', 'https_proxy', 'ALL_PROXY', 'all_proxy'),
      httpProxy: variable('HTTP_PROXY', 'http_proxy', 'ALL_PROXY', 'all_proxy'),
      noProxy: variable('NO_PROXY', 'no_proxy'),
      extraCaCerts: variable('NODE_EXTRA_CA_CERTS'),
    },
  }
}
