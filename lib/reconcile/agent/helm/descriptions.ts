import { worst } from "@/lib/engine/delivery/health";
import { LONGEST_MESSAGE } from "@/lib/engine/delivery/outcome";
import { descriptionPhase } from "@/lib/engine/helm/phases";
import type { Part } from "@/lib/model/description";
import { describe } from "@/lib/model/feed";
import type { Drift } from "@/lib/model/kinds/fields";
import { byText } from "@/lib/model/object";
import type { DescriptionStatus } from "@/lib/model/resources";
import type { Standing } from "./standing";

const MOST_DRIFTS = 3;

/** The status of a Helm Description. `standings` goes by feed key. */
export function helmStatusOf(part: Part, standings: Map<string, Standing>): DescriptionStatus {
  const charts = part.objects.flatMap(({ key, feed }) => {
    const standing = standings.get(key);
    return standing ? [{ ...standing, feed }] : [];
  });
  const open = charts
    .filter(({ applied }) => !applied)
    .map(({ feed, health, message }) => ({ health, message: `${describe(feed)}: ${message}` }));
  return {
    phase: descriptionPhase(charts.map(({ status }) => status.phase)),
    reason: worst(open).message.slice(0, LONGEST_MESSAGE) || undefined,
    observedContent: part.sources.content,
    manifestStatuses: charts.map(({ feed, health, message, status, preexisting }) => ({
      ...feed,
      health,
      message: message.slice(0, LONGEST_MESSAGE) || undefined,
      observedStatus: { phase: status.phase, revision: status.version },
      preexisting,
      drift: driftOf(status),
    })),
  };
}

/** What lasts, then the latest, of all the release's objects. Each field names its object. */
function driftOf({ objects = [] }: Standing["status"]): Drift[] | undefined {
  const all = objects.flatMap(({ drift = [], ...feed }) =>
    drift.map(({ deleted, fields = [], ...record }) => ({
      ...record,
      fields: deleted
        ? [`${describe(feed)} (deleted)`]
        : fields.map((field) => `${field} of ${describe(feed)}`),
    })),
  );
  const ordered = all
    .sort(byText(({ repaired, time }) => `${Number(!repaired)} ${time}`))
    .reverse();
  return all.length > 0 ? ordered.slice(0, MOST_DRIFTS) : undefined;
}
