import fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "yaml";
import type { Change, Impact } from "@/lib/contract/changes";
import { keyOf } from "@/lib/model/object";
import { getApproval } from "@/lib/service/approvals";
import { previewChange } from "@/lib/service/changes";
import { decide, previewDecision } from "@/lib/service/decisions";
import { App, resourceOf } from "./support/app";
import { change, overrideOf, subscription } from "./support/changes";
import { clientOf, MEMBERS, nameOf, on } from "./support/clusters";
import { useControllers } from "./support/controllers";
import { uniqueName } from "./support/fleet";
import { configMap, deployment, namespace } from "./support/objects";
import { useService } from "./support/service";

const { as, apply, commit, inbox } = useService(useControllers());

const APPS = ["one", "two"];
const dynamic = (strategy: string) => ({
  schedulingStrategy: "Dividing",
  dividingScheduling: { type: "Dynamic", dynamicDividing: { strategy } },
});
const STRATEGIES = [{}, { schedulingStrategy: "Dividing" }, dynamic("Spread"), dynamic("Binpack")];
const KINDS = [
  "feed",
  "subscription",
  "override",
  "both",
  "approve",
  "reject",
  "drop",
  "unsubscribe",
] as const;
const WEIGHTS = { override: 4, approve: 3, subscription: 3 };

const anyStep = fc.record({
  kind: fc.constantFrom(...KINDS.flatMap((kind) => Array(WEIGHTS[kind] ?? 1).fill(kind))),
  app: fc.constantFrom(...APPS),
  feed: fc.nat(1),
  slot: fc.nat(4),
  number: fc.integer({ min: 1, max: 4 }),
  strategy: fc.constantFrom(...STRATEGIES),
  members: fc.subarray(MEMBERS, { minLength: 1 }),
  isPartial: fc.boolean(),
  overridePolicy: fc.constantFrom("ApplyNow", "ApplyLater", "ApplyLater"),
});

/**
 * Where Dynamic replicas land depends on what else the members run, so random steps may never find
 * a revision that waits on several clusters. These always do.
 */
const CLOSING_STEPS = [
  { kind: "subscription", strategy: {}, members: MEMBERS },
  { kind: "approve" },
  { kind: "override", overridePolicy: "ApplyLater" },
  { kind: "approve", isPartial: true },
  { kind: "approve" },
].map((step) => ({ app: "one", feed: 0, slot: 0, number: 5, ...step }));

/** All that the steps can change in an object. */
function essence({ data, spec }) {
  return { data, replicas: spec?.replicas, marks: spec?.template.metadata.annotations };
}

/** A run of changes, and what their previews have promised each member. */
class Run {
  readonly space = uniqueName("app");
  readonly promised = Object.fromEntries(MEMBERS.map((member) => [nameOf(member), {}]));
  readonly seen = new Set<string>();
  private readonly subscribed = new Set<string>();

  feedsOf(app: string, number = 2) {
    return [configMap(this.space, app, { from: `${number}` }), deployment(this.space, app, number)];
  }

  async take(step) {
    const { kind, app, feed, number } = step;
    const update = this.feedsOf(app, number)[feed];
    if (kind === "approve" || kind === "reject") return this.decide(step);
    if (kind === "feed") return this.change([update]);
    if (kind === "override") return this.change([this.overrideFor(step)]);
    if (kind === "both") return this.change([update, this.overrideFor(step)]);
    if (kind === "drop") return this.change([this.overrideFor(step)], "delete");
    if (kind === "subscription") this.subscribed.add(app);
    else this.subscribed.delete(app);
    return this.change([this.subscriptionFor(step)], kind === "subscription" ? "apply" : "delete");
  }

  private subscriptionFor({ app, strategy, members, number }) {
    const subscribers = members.map((member) => ({ ...on(member), weight: member }));
    const feeds = this.feedsOf(app).slice(number === 1 ? 1 : 0);
    return subscription(this.space, app, feeds, { ...strategy, subscribers });
  }

  /** Slots above 2 are Localizations. An edit may aim an override at another feed. */
  private overrideFor({ app, feed, slot, number, members, isPartial, overridePolicy }) {
    const marks = { [`key${slot % 2}`]: `${slot}-${number}` };
    const workload = { spec: { replicas: number, template: { metadata: { annotations: marks } } } };
    const where = slot > 2 ? { namespace: `member-${slot - 2}` } : isPartial && on(...members);
    const spec = { ...where, overridePolicy, priority: number };
    const patch = feed === 0 ? { data: marks } : workload;
    return overrideOf(`${this.space}-${slot}`, this.feedsOf(app)[feed], patch, spec);
  }

  private async change(objects: object[], action: Change["action"] = "apply") {
    const request = change(objects, action);
    const preview = await previewChange(as(), request);
    if (preview.hub.items.every((write) => write.action === "Absent")) return;
    await commit({ ...request, previewId: preview.id });
    this.promise(preview.impact);
  }

  private async decide({ kind, isPartial, slot }) {
    const waiting = inbox(this.space).sort((a, b) =>
      a.override.name.localeCompare(b.override.name),
    );
    if (waiting.length === 0) return;
    const { revision } = waiting[slot % waiting.length];
    if (kind === "reject")
      return decide(as("reviewer"), { revisions: [revision], decision: "Rejected" });
    const [first] = (await getApproval(as(), { revision })).awaitedOn.items;
    const choice =
      isPartial && first
        ? { revisions: [revision], clusters: [keyOf(first)] }
        : { revisions: waiting.map((row) => row.revision) };
    const { impact } = await previewDecision(as("reviewer"), choice);
    await decide(as("reviewer"), { ...choice, decision: "Approved", impactId: impact.id });
    if (impact.reach.touched > 0) this.seen.add(choice.clusters ? "partial approval" : "approval");
    this.promise(impact);
  }

  private promise({ subscriptions }: Impact) {
    for (const { changes, ridingAlong, strategy } of subscriptions.items) {
      if (ridingAlong.total > 0) this.seen.add("ride");
      for (const { feed, action, variants } of changes.items) {
        this.seen.add(action).add(strategy);
        for (const { clusters, after } of variants.items)
          for (const cluster of clusters.items)
            this.promised[cluster][`${feed.kind}/${feed.name}`] = after && essence(parse(after));
      }
    }
  }

  /** What the members hold, once the hub has nothing left to do. */
  async held() {
    for (const name of APPS) {
      const app = new App(this.space, name);
      await (this.subscribed.has(name) ? app.ready() : app.gone());
    }
    const all = MEMBERS.map(async (member) => [nameOf(member), await this.heldBy(member)]);
    return Object.fromEntries(await Promise.all(all));
  }

  private async heldBy(member) {
    const lists = this.feedsOf("any").map(async (sample) => {
      const { items } = await clientOf(member).list(resourceOf(sample), { namespace: this.space });
      return items
        .filter(({ metadata }) => metadata.name !== "kube-root-ca.crt")
        .map((object) => [`${sample.kind}/${object.metadata.name}`, essence(object)]);
    });
    return Object.fromEntries((await Promise.all(lists)).flat());
  }
}

test("after each of many random changes and decisions, members hold what the previews showed", async () => {
  const run = new Run();
  const home = namespace(run.space);
  await apply(
    home,
    subscription(run.space, "home", [home]),
    ...APPS.flatMap((app) => run.feedsOf(app)),
  );
  await new App(run.space, "home").ready();

  const steps = fc.sample(anyStep, { seed: 4, numRuns: 70, unbiased: true });
  const openings = APPS.map((app, index) => ({ ...steps[index], app, kind: "subscription" }));
  for (const [turn, step] of [...openings, ...steps, ...CLOSING_STEPS].entries()) {
    await run.take(step);
    await expect
      .poll(() => run.held(), { message: `Step ${turn}: ${JSON.stringify(step)}` })
      .toEqual(run.promised);
  }
  // The seed must be one that reaches every kind of outcome.
  expect([...run.seen].sort()).toEqual([
    "Create",
    "Delete",
    "Dynamic",
    "Replication",
    "Static",
    "Update",
    "approval",
    "partial approval",
    "ride",
  ]);
});
