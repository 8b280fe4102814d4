export const EXIT = {
  done: 0,
  /** The plan or the action has problems. */
  problems: 1,
  /** The files or the arguments could not be read. Nothing has been written. */
  unreadable: 2,
} as const;
export type Exit = (typeof EXIT)[keyof typeof EXIT];

/** An argument, or a file that one names, cannot be used. */
export class UsageError extends Error {
  override readonly name = "UsageError";
}
