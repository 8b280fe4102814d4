import { asChart, type Chart, pinnedSource } from "@/lib/model/chart";
import { uniqueBy } from "@/lib/model/collections";
import { canonicalJson, sameJson } from "@/lib/model/digest";
import { feedKey, feedOf } from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import { byText } from "@/lib/model/object";
import type { HelmChart } from "@/lib/model/resources";
import { planSubscription } from "../plan";
import { staged } from "../rollout/staged";
import { type Lookup, lookupOf } from "./lookups";

export interface Demand extends Lookup {
  /** The version that clusters run for it. A status can be lost, as in a restore, and must not bring an upgrade. */
  running?: string;
}

/** What to look up for a chart: its own version first, then whatever overrides make of it, and what still runs. */
export function demandFor(state: HubState, chart: HelmChart): [Demand, ...Demand[]] {
  const key = feedKey(feedOf(chart));
  const plans = state.subscriptions
    .by("feed", key)
    .map((each) => planSubscription(state, each))
    // A rollout may still hand out an earlier revision.
    .flatMap((plan) => [...new Set([plan, staged(state, plan)])]);
  const delivered = plans
    .flatMap(({ deliveries }) => [...deliveries.values()])
    .flatMap(({ objects }) => objects.get(key) ?? [])
    .map(({ object }) => asChart(object));
  const planned = plans
    .flatMap(({ targets }) => targets)
    .flatMap(({ objects = [] }) => objects.filter((each) => each.key === key))
    .map(({ object }) => asChart(object));
  const refused = plans
    .flatMap(({ problems }) => problems)
    .flatMap(({ feed, lookup }) => (feed === key && lookup) || []);

  const others = [...[...planned, ...delivered].map(lookupOf), ...refused];
  const lookups = uniqueBy([lookupOf(chart), ...others.sort(byText(canonicalJson))], canonicalJson);
  return lookups.map((lookup) => ({ ...lookup, running: runningFor(lookup, delivered) })) as [
    Demand,
  ];
}

function runningFor({ source }: Lookup, delivered: Chart[]): string | undefined {
  const chart = delivered.find((each) => sameJson(lookupOf(each).source, source));
  const version = chart && pinnedSource(chart).version;
  return version === source.version ? undefined : version;
}
