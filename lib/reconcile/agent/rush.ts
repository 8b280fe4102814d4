/** More works than this, all waiting for their status, make a rush. */
const CROWD = 8;
/** A work that is held back is not repaired, so a rush that never ends must not keep it. */
const LONGEST_HOLD_MS = 5000;

/** While many new works wait for their status, the bookkeeping of those that have it waits instead. */
export class Rush {
  private readonly unreported = new Set<string>();
  private readonly putOffAt = new Map<string, number>();

  note(key: string, isUnreported: boolean): void {
    if (isUnreported) this.unreported.add(key);
    else this.unreported.delete(key);
  }

  /** Whether this work is to leave its bookkeeping to its next run. */
  putOff(key: string, now: number): boolean {
    if (this.unreported.size <= CROWD) return false;
    this.putOffAt.set(key, now);
    return true;
  }

  /** Whether that next run is to wait. A work that has been edited meanwhile does not. */
  holdsBack(key: string, now: number): boolean {
    const isDue = now - (this.putOffAt.get(key) ?? -Infinity) >= LONGEST_HOLD_MS;
    if (!isDue && this.unreported.size > 0 && !this.unreported.has(key)) return true;
    this.putOffAt.delete(key);
    return false;
  }
}
