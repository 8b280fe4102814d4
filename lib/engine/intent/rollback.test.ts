import { expect, test } from "vitest";
import { feedOf } from "@/lib/model/feed";
import { overrideNameOf } from "@/lib/model/names";
import { globalizations, helmCharts } from "@/lib/model/resources";
import { cluster, MemoryHub } from "@/test/support/memory-hub";
import { nextRevision } from "../overrides/revisions";
import { writesToRollBack } from "./rollback";

test.each([
  ["^1.0.0", [expect.stringContaining("Globalization pin sets no exact version")]],
  ["1.2.0", []],
])("a rollback to an override with the version %s says if it may differ now", (first, warnings) => {
  const chart = {
    apiVersion: helmCharts.apiVersion,
    kind: helmCharts.kind,
    metadata: { namespace: "default", name: "shop" },
    spec: {
      repo: "https://charts.example",
      chart: "shop",
      version: "1.0.0",
      targetNamespace: "shop",
    },
  };
  const hub = new MemoryHub(cluster("a"), chart);
  hub.subscribe({ feeds: [feedOf(chart)], subscribers: [{ clusterAffinity: {} }] });
  const [target] = [first, "2.0.0"].map((version) => {
    const value = JSON.stringify({ spec: { version } });
    const overrides = [{ type: "Helm", overrideChart: true, value }];
    const spec = { feed: feedOf(chart), overridePolicy: "ApplyNow", priority: 500, overrides };
    const { apiVersion, kind } = globalizations;
    const override = { apiVersion, kind, metadata: { name: "pin" }, spec };
    hub.put(override);
    hub.put(nextRevision(hub.state, overrideNameOf(override))!.revision);
    const plan = hub.plan();
    hub.put(plan.found[0].snapshot);
    hub.record(plan);
    return plan.revision!.object;
  });
  const writes = writesToRollBack(hub.state, hub.state.subscriptions.all()[0], target);
  expect(writes.flatMap((write) => write.warnings ?? []).map(({ message }) => message)).toEqual(
    warnings,
  );
});
