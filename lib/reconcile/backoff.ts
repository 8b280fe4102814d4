/** For work that is costly to repeat: when a failure may be tried again, whatever else wakes its controller. */
export interface Setback {
  /** What was tried. Anything else may be tried at once. */
  attempt: string;
  count: number;
  until: number;
}

/** With 5 s to begin with, the longest pause is about ten minutes. */
const MOST_DOUBLINGS = 7;

export function setbackAfter(last: Setback | undefined, attempt: string, firstMs: number): Setback {
  const count = last?.attempt === attempt ? last.count + 1 : 0;
  return { attempt, count, until: Date.now() + firstMs * 2 ** Math.min(count, MOST_DOUBLINGS) };
}

export function holdsBack(last: Setback | undefined, attempt: string): boolean {
  return last?.attempt === attempt && last.until > Date.now();
}
