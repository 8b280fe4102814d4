/** To the second, as API servers keep times, so that a status equals itself when it is read back. */
export function timestamp(milliseconds: number): string {
  return new Date(milliseconds).toISOString().replace(/\.\d+/, "");
}
