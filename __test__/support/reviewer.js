// A scripted stand-in for the model that reviews claims.

/**
 * The reply to a review's message. `verdicts` maps a claim's text to `[verdict, quote]`. The answer names the first
 * passage that has the quote, or else the first of all.
 */
export function replyTo(message, verdicts) {
  const answer = ({ claim, text, passages }) => {
    const [verdict, quote] = verdicts[text] ?? ['not_stated', '']
    const { passage } = passages.find((one) => one.text.includes(quote)) ?? passages[0]
    return JSON.stringify({ claim, passage, quote, verdict })
  }
  return JSON.parse(message).map(answer).join('\n')
}

/** An `askModel` that answers so, and lists in `asked` the claims of each request. */
export function reviewer(verdicts) {
  const askModel = async ({ user }) => {
    askModel.asked.push(JSON.parse(user))
    return replyTo(user, verdicts)
  }
  return Object.assign(askModel, { asked: [] })
}
