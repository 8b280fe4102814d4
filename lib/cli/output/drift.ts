import type { Drift, Feed } from "@/lib/contract/common";
import { describe } from "@/lib/model/feed";
import { ago, table } from "./layout";
import { type Line, warning } from "./terminal";

export function driftLines(
  objects: { cluster?: string; feed: Feed; drift: Drift[] }[],
  now: number,
): Line[] {
  const rows = objects.flatMap(({ cluster = "", feed, drift }) =>
    drift.map(({ deleted, fields = [], manager, time, count = 1, repaired }) => [
      cluster,
      describe(feed),
      deleted ? "(deleted)" : fields.join(", "),
      manager ?? "unknown",
      ago(time, now),
      String(count),
      repaired ? "Repaired" : warning("Not repaired"),
    ]),
  );
  return table(rows, ["CLUSTER", "OBJECT", "FIELDS", "MANAGER", "LAST", "TIMES", "STATE"]);
}
