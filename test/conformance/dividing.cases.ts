import { expect, test } from "vitest";
import { feedOf } from "@/lib/model/feed";
import { cluster, countsOf, manifest, MemoryHub } from "../support/memory-hub";
import { deployment } from "../support/objects";
import { sized, WEB } from "../support/placing";
import { casesIn } from "./outside";

test.each(casesIn("dividing.json"))("$name", ({ strategy, replicas, clusters, expected }) => {
  const web = deployment("shop", "web", replicas);
  // A case's capacity is the room beyond what is there.
  const fleet = clusters.flatMap(({ name, capacity, current = 0 }) =>
    strategy === "Static" ? cluster(name, { name }) : sized(name, capacity + current, { name }),
  );
  const hub = new MemoryHub(manifest(web), ...fleet);
  hub.subscribe({
    feeds: [feedOf(web)],
    schedulingStrategy: "Dividing",
    dividingScheduling: { type: strategy },
    subscribers: clusters.map(({ name, weight }) => ({
      clusterAffinity: { matchLabels: { name } },
      weight,
    })),
  });
  const bound = clusters.filter(({ current }) => current !== undefined);
  const bindingClusters = bound.map(({ name }) => `${name}/${name}`);
  hub.put({
    ...hub.state.subscriptions.all()[0],
    status: { bindingClusters, replicas: { [WEB]: bound.map(({ current }) => current) } },
  });

  const plan = hub.plan();
  const result = {
    perCluster: clusters.map(({ name }) => countsOf(plan)[name]),
    unplaced: plan.unplaced.get(WEB),
  };
  expect(result).toMatchObject({ unplaced: 0, ...expected });
});
