import { describe, expect, test } from "vitest";
import { asChart, CHART_ANNOTATION, pinnedSource, sourceOf } from "@/lib/model/chart";
import { feedKey, feedOf } from "@/lib/model/feed";
import { HUB_KEY_SECRET, RESERVED_NAMESPACE } from "@/lib/model/labels";
import { overrideNameOf } from "@/lib/model/names";
import { type AnyObject, dig } from "@/lib/model/object";
import { globalizations, helmCharts } from "@/lib/model/resources";
import { seal, secretRefOf, unseal } from "@/lib/model/sealed";
import { RolloutHub } from "@/test/support/rollout-hub";
import {
  agreedCopies,
  all,
  GATED,
  OPEN,
  RINGS,
  SOAKING,
  takeTurns,
} from "@/test/support/sharing-hub";
import { nextRevision } from "../overrides/revisions";

const CHART = {
  apiVersion: helmCharts.apiVersion,
  kind: helmCharts.kind,
  metadata: { namespace: "default", name: "shop" },
  spec: { repo: "https://charts.example", chart: "shop", targetNamespace: "shop" },
};
const FEED = feedOf(CHART);
const [OLD, NEW] = ["1.0.0", "2.0.0"];

/** Stores the chart, with the answers that its controller would note. */
function putChart(hub: RolloutHub, { version = OLD, resolved = version, password = "" } = {}) {
  const spec = { ...CHART.spec, version };
  const versions = [{ ...sourceOf(spec), phase: "Found", resolved }];
  if (!password) return hub.put({ ...CHART, spec, status: { versions } });
  const sealed = seal(hub.state.secrets, RESERVED_NAMESPACE, feedKey(FEED), { password });
  const metadata = { ...CHART.metadata, annotations: { [CHART_ANNOTATION.valuesFrom]: "values" } };
  const secrets = [{ valuesFrom: "default/values", sealed: sealed.metadata.name }];
  hub.put(sealed, { ...CHART, metadata, spec, status: { versions, secrets } });
}

function putValues(hub: RolloutHub, tag: string) {
  const { apiVersion, kind } = globalizations;
  const overrides = [{ type: "Helm", value: JSON.stringify({ tag }) }];
  const spec = { feed: FEED, overridePolicy: "ApplyNow", priority: 500, overrides };
  const override = { apiVersion, kind, metadata: { name: "tag" }, spec };
  putChart(hub);
  hub.put(override);
  hub.put(nextRevision(hub.state, overrideNameOf(override))!.revision);
}

const versionIn = (chart: AnyObject) => pinnedSource(asChart(chart)).version;

describe.each([
  {
    what: "version",
    write: (hub, version) => putChart(hub, { version }),
    read: versionIn,
  },
  {
    what: "range of versions",
    write: (hub, resolved) => putChart(hub, { version: `^${resolved[0]}`, resolved }),
    read: versionIn,
  },
  { what: "override of values", write: putValues, read: (chart) => dig(chart, "values", "tag") },
  {
    what: "Secret of values",
    write: (hub, password) => putChart(hub, { password }),
    read: (chart, { state }) =>
      dig(
        unseal(state.secrets, RESERVED_NAMESPACE, feedKey(FEED), secretRefOf(chart)!),
        "password",
      ),
  },
])("a shared HelmChart's new $what", ({ write, read }) => {
  /** The second has a Deployment too, so its chart is in a Description beside another. */
  function changed(first: object | undefined, second: object) {
    const base = new RolloutHub(RINGS);
    const metadata = { namespace: RESERVED_NAMESPACE, name: HUB_KEY_SECRET };
    base.put({ apiVersion: "v1", kind: "Secret", metadata, data: { key: "a2V5" } });
    write(base, OLD);
    const [{ spec }] = base.state.subscriptions.all();
    const a = base.sharer("a", first, { feeds: [FEED] });
    const b = base.sharer("b", second, { feeds: [...spec.feeds, FEED] });
    write(base, NEW);
    const copies = () => {
      takeTurns([a, b]);
      return agreedCopies([a, b], FEED, (chart) => read(chart, base));
    };
    return { a, b, copies };
  }

  test.each([
    ["a policy", OPEN],
    ["no policy", undefined],
  ])("waits at the gate, also in a Subscription with %s", (_, policy) => {
    const { b, copies } = changed(policy, GATED);
    expect(copies()).toEqual({ ...all(OLD), c: NEW });
    b.decide("prod");
    expect(copies()).toEqual(all(NEW));
  });

  test("goes back with an abort, behind the other's gate too, and comes again with a new try", () => {
    const { a, b, copies } = changed(SOAKING, GATED);
    copies();
    b.decide("prod");
    expect([copies(), b.status.phase]).toEqual([all(NEW), "Completed"]);
    a.order("Abort");
    expect(copies()).toEqual(all(OLD));
    a.order("Resume");
    expect(copies()).toEqual(all(NEW));
  });

  test("goes back when it fails under RollBack, and the other rollout waits", () => {
    const { a, b, copies } = changed({ ...OPEN, onFailure: "RollBack" }, GATED);
    b.run();
    a.step();
    b.run();
    a.report("c", "Failed");
    expect(copies()).toEqual(all(OLD));
    expect([a.status.phase, b.run(600).status.phase]).toEqual(["RolledBack", "Progressing"]);
    expect(b.status.message).toMatch(/default\/a delivers HelmChart .* taken its change back/);
  });
});
