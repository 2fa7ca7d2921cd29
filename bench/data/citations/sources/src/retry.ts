// Retries use exponential backoff with full jitter,
// so that clients which failed together do not retry together.
export const MAX_ATTEMPTS = 5
export const BASE_DELAY_MS = 200

export async function retry<T>(work: () => Promise<T>): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await work()
    } catch (error) {
      // Client errors are never retried: the request itself is wrong.
      if (attempt === MAX_ATTEMPTS || isClientError(error)) throw error
      await sleep(Math.random() * BASE_DELAY_MS * 2 ** attempt)
    }
  }
}
