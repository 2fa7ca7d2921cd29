/** A parser process. */
export {}
