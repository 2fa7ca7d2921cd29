/** The browser half. */
export const inject = ['slots']

export function apply(): void {}
