const UNITS = { h: 3_600_000, m: 60_000, s: 1000 } as const;

/** Such as `90s` or `1h30m`. The hub checks the same pattern, so a library's wider syntax would be of no use. */
export const DURATION = /^([0-9]{1,6}[hms]){1,3}$/;

export function millisecondsOf(duration = ""): number {
  const parts = [...duration.matchAll(/(\d+)([hms])/g)];
  return parts.reduce((all, [, count, unit]) => all + Number(count) * UNITS[unit as "s"], 0);
}
