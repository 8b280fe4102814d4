import type { InputOf, OutputOf } from "@/lib/contract/endpoint";
import type * as contract from "@/lib/contract/subscription-form";
import { fleetOf } from "@/lib/engine/placement/cluster";
import { groupBy } from "@/lib/model/collections";
import { LABEL } from "@/lib/model/labels";
import { byText, keyOf } from "@/lib/model/object";
import { rehearseOnHub } from "./changes";
import type { Context } from "./context";
import { refusal } from "./failures";
import { visibleState } from "./hub-view";
import { subscriptionAt } from "./lookups";
import { explanationOf } from "./placement";
import { judge } from "./standings";

/** The usual preview, less the dry runs on members, which would be too much for each keystroke. */
export async function previewPlacement(
  context: Context,
  { text, ...filters }: InputOf<typeof contract.previewPlacement>,
): Promise<contract.DraftPlacement> {
  const { writes, forecast, preview } = await rehearseOnHub(context, {
    action: "apply",
    files: [{ name: "subscription.yaml", text }],
    objects: [],
    namespace: "default",
  });
  const [write, ...others] = writes;
  if (write?.table !== "subscriptions" || others.length > 0)
    throw refusal("BadRequest", "The text must hold one Subscription, and nothing else.");
  const { state, subscriptions } = forecast;
  // A write that changes nothing is left out of a forecast.
  const { plan } =
    subscriptions.find(({ plan }) => plan.key === keyOf(write.subject)) ??
    judge(state, subscriptionAt(state, write.subject));
  return {
    explanation: explanationOf(state, plan, filters),
    exists: write.before !== undefined,
    reach: preview.impact.reach,
    blockers: preview.blockers,
  };
}

const OFFERED = { keys: 20, values: 20 };

export function listClusterLabels({ fleet }: Context): OutputOf<typeof contract.listClusterLabels> {
  const pairs = fleetOf(visibleState(fleet))
    .flatMap(({ labels }) => Object.entries(labels))
    .filter(([key]) => key !== LABEL.clusterId);
  const labels = commonest(pairs, ([key]) => key, OFFERED.keys).map(([key, own]) => ({
    key,
    values: commonest(own, ([, value]) => value, OFFERED.values).map(([value, { length }]) => ({
      value,
      clusters: length,
    })),
  }));
  // Those that make few groups are the likeliest choice, and each cluster's name the least.
  return { labels: labels.sort((a, b) => a.values.length - b.values.length) };
}

/** The largest groups, by name. */
function commonest<T>(items: T[], nameOf: (item: T) => string, most: number): [string, T[]][] {
  return [...groupBy(items, nameOf)]
    .sort(([, a], [, b]) => b.length - a.length)
    .slice(0, most)
    .sort(byText(([name]) => name));
}
