import type { InputOf } from "@/lib/contract/endpoint";
import * as contract from "@/lib/contract/maintenance";
import { progressOn } from "@/lib/engine/rollout/drain";
import { readPart } from "@/lib/model/description";
import { feedOf } from "@/lib/model/feed";
import { draftOf, type HubState } from "@/lib/model/hub-state";
import { keyOf, type KubeObject, type ObjectName } from "@/lib/model/object";
import type { ManagedCluster } from "@/lib/model/resources";
import type { Context } from "./context";
import { staleKinds, visibleState } from "./hub-view";
import { pageOf, select } from "./lists";
import { clusterAt, named } from "./lookups";
import { maintaining } from "./maintenance";
import { judge } from "./standings";

export function getEvacuation(
  { fleet }: Context,
  input: InputOf<typeof contract.getEvacuation>,
): contract.Evacuation {
  const visible = visibleState(fleet);
  const state = input.ifDrained === "yes" ? drained(visible, input) : visible;
  const key = keyOf(clusterAt(state, input).metadata);
  const keys = state.descriptions.by("cluster", key).map((each) => readPart(each)?.subscription);
  const rows = [...new Set(keys)].sort().flatMap((name): contract.MoveRow[] => {
    const subscription = state.subscriptions.get(name ?? "");
    if (!subscription) return [];
    const { plan, standing } = judge(state, subscription);
    const here = standing.clusters.find(({ cluster }) => cluster.key === key);
    const progress = here && progressOn(plan, standing, here, Date.now());
    return progress ? [{ ...named(subscription), ...progress }] : [];
  });
  const groups = contract.MOVE_STATES.map(
    (each) => [each, rows.filter((row) => row.state === each)] as const,
  );
  const tally = Object.fromEntries(groups.map(([each, { length }]) => [each, length]));
  const selected = select(rows, input, {
    text: (row) => `${keyOf(row)} ${row.state}`,
    labels: (row) => state.subscriptions.get(keyOf(row))?.metadata.labels,
    order: ({ state, replicas }) => [
      { name: 0, state: contract.MOVE_STATES.indexOf(state), replicas }[input.sort ?? "state"],
    ],
  });
  return {
    done:
      staleKinds(fleet).length === 0 &&
      rows.every((row) => row.state === "Stays" || row.state === "Moved"),
    tally: tally as contract.Evacuation["tally"],
    apps: pageOf(selected, input, (row) => row),
  };
}

function drained(state: HubState, at: ObjectName): HubState {
  const draft = draftOf(state);
  const { after } = maintaining(state, feedOf(clusterAt(state, at)), "drain");
  draft.clusters.put(after as KubeObject as ManagedCluster);
  return draft;
}
