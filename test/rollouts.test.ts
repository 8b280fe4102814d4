import { expect, test, vi } from "vitest";
import { BERTH } from "@/lib/model/kinds/define";
import { RESERVED_NAMESPACE } from "@/lib/model/labels";
import { keyOf } from "@/lib/model/object";
import {
  approvals,
  manifests,
  rolloutActions,
  rolloutPolicies,
  subscriptionRevisions,
} from "@/lib/model/resources";
import { imagesOf } from "@/lib/model/workload";
import { toYaml } from "@/lib/model/yaml-write";
import { commitChange, previewChange } from "@/lib/service/changes";
import { getOverview } from "@/lib/service/overview";
import { compareRevisions, listRevisions } from "@/lib/service/revisions";
import { actOnRollout, decideGate } from "@/lib/service/rollout-actions";
import { getRollout } from "@/lib/service/rollouts";
import { getSession } from "@/lib/service/session";
import {
  App,
  deliverCanary,
  fieldOnMembers,
  holdersOf,
  live,
  manifestOf,
  store,
  write,
} from "./support/app";
import { change, overrideOf, subscription } from "./support/changes";
import { berth } from "./support/cli";
import { clusterKey, MEMBERS, on } from "./support/clusters";
import { useControllers } from "./support/controllers";
import { fleet } from "./support/fleet";
import { configMap, deployment, namespace, secret } from "./support/objects";
import { failureOf, useService } from "./support/service";
import { createTeam } from "./support/teams";

const controllers = useControllers({ sweepMs: 300, graceMs: 500 });
const { as, apply, act, inbox } = useService(controllers);
const { hub } = fleet;

const cli = (args: string[], input?: object) =>
  berth(args, { env: { KUBECONFIG: fleet.kubeconfig }, input: input && toYaml(input) });
const CANARY = { name: "canary", ...on(1) };
const REST = { name: "rest", clusterAffinity: {} };

function policyOf(app: App, spec: object) {
  return {
    apiVersion: BERTH,
    kind: "RolloutPolicy",
    metadata: app.at,
    spec: { subscription: "app", ...spec },
  };
}

/** Waits until the stored status has these fields. */
function untilRollout(app: App, fields: object) {
  return vi.waitFor(async () => {
    const policy = (await hub.get(rolloutPolicies, app.at))!;
    expect(policy.status, policy.status?.message).toMatchObject(fields);
    await controllers.untilSeen(policy);
    return policy.status!;
  });
}

const detail = (app: App) => getRollout(as(), { ...app.at, page: 1, size: 50 });
const triage = (app: App) =>
  getOverview(as()).attention.flatMap(({ cause, subjects }) =>
    subjects.items.some(({ subject }) => subject.namespace === app.space) ? cause : [],
  );

test("a crashing image stops at the canary, which RollBack restores, and apply --wait says so", async () => {
  const app = await App.create();
  const web = (image: string) =>
    deployment(app.space, "web", 1, { containers: [{ name: "web", image }] });
  const feeds = [namespace(app.space), web("web:1")];
  const policy = policyOf(app, { onFailure: "RollBack", stages: [CANARY, REST] });
  await apply(...feeds, subscription(app.space, "app", feeds), policy);
  await untilRollout(app, { phase: "Completed", revision: 1 });

  const run = await cli(["apply", "-f", "-", "--wait"], web("web:2-crash"));
  expect(run.stdout).toMatch(/In stages.*\n.*1\. canary +member-1\n.*2\. rest +member-2, member-3/);
  expect(run.stderr).toMatch(/Failed .*Revision 2 failed on member-1: .*CrashLoopBackOff/);
  expect(run.exitCode).toBe(1);

  const images = () =>
    Promise.all(MEMBERS.map(async (member) => imagesOf((await live(member, web("")))!)[0]));
  await expect.poll(images).toEqual(["web:1", "web:1", "web:1"]);
  await app.until({ health: "Failed", reason: "RolloutFailed", clusters: { Ready: 3 } });
  await controllers.start();
  await deliverCanary(app.space);
  // Each change of a Deployment's spec raises its generation.
  expect((await fieldOnMembers(web(""), "metadata", "generation")).slice(1)).toEqual([1, 1]);
  expect(await images()).toEqual(["web:1", "web:1", "web:1"]);
  expect(triage(app)).toEqual(["A rollout was rolled back"]);
  expect(detail(app)).toMatchObject({
    failure: { cluster: { name: "member-1" } },
    fallback: { sequence: 1 },
  });

  const undone = await cli(["rollback", app.key, "--wait"]);
  expect([undone.exitCode, undone.stderr]).toEqual([
    0,
    expect.stringContaining("Revision 3 has passed"),
  ]);
  await app.ready({ revision: 3, completedReleases: 3 });
});

test("a restart skips no soak and no gate, and a gate opens only to a true approval", async () => {
  const app = await App.create();
  const map = (from: string) => configMap(app.space, "settings", { from });
  const old = configMap(app.space, "old");
  const values = () => fieldOnMembers(map(""), "data", "from");
  await app.deliver([map("1"), old]);
  await app.ready();
  const stages = (soak: string) => ({
    stages: [
      { ...CANARY, soak },
      { ...REST, requireApproval: true },
    ],
  });

  // Written while Berth is away, so that it sees the policy and the change together.
  await controllers.stop();
  await write(rolloutPolicies, policyOf(app, stages("1h")));
  await app.deliver([map("2")]);
  await controllers.start();
  const soaking = await untilRollout(app, { phase: "Soaking", revision: 2, stable: 1 });
  await controllers.start();
  await deliverCanary(app.space);
  expect((await untilRollout(app, { phase: "Soaking" })).stages).toEqual(soaking.stages);

  await write(rolloutPolicies, policyOf(app, stages("1s")));
  await untilRollout(app, { phase: "AwaitingApproval", stage: "rest" });
  await controllers.start();
  await deliverCanary(app.space);
  expect([await values(), await holdersOf(old)]).toEqual([
    ["2", "1", "1"],
    [2, 3],
  ]);
  expect([triage(app), getSession(as()).waiting]).toEqual([["A rollout waits for approval"], 1]);

  const revision = (await app.generated(subscriptionRevisions)).find(
    ({ spec }) => spec.sequence === 2,
  )!;
  const forged = (kind, namespace, spec) =>
    hub.create(kind, {
      apiVersion: BERTH,
      kind: kind.kind,
      metadata: { namespace, name: app.space },
      spec,
    });
  const gate = { revision: keyOf(revision.metadata), stage: "rest", decision: "Approved" };
  await expect(
    forged(approvals, RESERVED_NAMESPACE, { ...gate, approver: "reviewer" }),
  ).rejects.toThrow("requesting user");
  const abort = { revision: revision.metadata.name, action: "Abort", user: "reviewer" };
  await expect(forged(rolloutActions, app.space, abort)).rejects.toThrow("requesting user");
  const seen = { ...app.at, revision: 2, stage: "rest", decision: "Approved" } as const;
  expect(
    await failureOf(() => actOnRollout(as("reviewer"), { ...seen, action: "Abort" })),
  ).toMatchObject({ code: "Forbidden" });

  // A released override is a revision too, and starts again from the first stage.
  await apply(
    overrideOf(app.space, map(""), { data: { from: "3" } }, { overridePolicy: "ApplyNow" }),
  );
  await untilRollout(app, { phase: "AwaitingApproval", revision: 3 });
  expect(await failureOf(() => decideGate(as("reviewer"), seen))).toMatchObject({ code: "Stale" });
  expect(await values()).toEqual(["3", "1", "1"]);

  const order = (action, more = {}) =>
    actOnRollout(as(), { ...app.at, revision: 3, action, ...more });
  await order("Abort");
  await expect
    .poll(async () => [await values(), await holdersOf(old)])
    .toEqual([
      ["1", "1", "1"],
      [1, 2, 3],
    ]);
  // Whoever last saw it paused does not ship it again by mistake.
  expect(await failureOf(() => order("Resume", { retry: false }))).toMatchObject({ code: "Stale" });
  await order("Resume");
  await untilRollout(app, { phase: "AwaitingApproval" });
  expect(await failureOf(() => order("Skip", { cluster: clusterKey(2) }))).toMatchObject({
    code: "BadRequest",
  });
  const approved = await cli(["approve", "RolloutPolicy/app", "-n", app.space]);
  expect(approved.stdout).toContain("Approved the stage rest for revision 3.");
  await untilRollout(app, { phase: "Completed" });
  expect([await values(), await holdersOf(old)]).toEqual([["3", "3", "3"], []]);

  // Deleted in mid-rollout, it leaves every cluster at once, and no approval outlives it.
  await store(configMap(app.space, "settings", { more: "4" }));
  await untilRollout(app, { phase: "AwaitingApproval", revision: 4 });
  await app.remove();
  expect(await holdersOf(map(""))).toEqual([]);
  await untilRollout(app, { phase: "Idle" });
  expect(
    (await hub.list(approvals)).items.filter(({ spec }) => spec.revision.startsWith(app.space)),
  ).toEqual([]);
});

test("two rollouts that share a feed pass neither's gate, and an abort of either takes it back", async () => {
  const app = await App.create();
  const other = new App(app.space, "other");
  const map = (from: string) => configMap(app.space, "settings", { from });
  const values = async () => (await fieldOnMembers(map(""), "data", "from")).slice(0, 2);
  // The one without a gate comes first, so members take the object's content from it.
  await app.deliver([map("1")], { subscribers: [on(1, 2)] });
  await app.ready();
  await other.subscribe([map("1")], { subscribers: [on(1, 2)] });
  await other.ready();
  const stages = [CANARY, { ...REST, requireApproval: true, soak: "1h" }];
  await apply(
    policyOf(app, { stages: [CANARY, REST] }),
    policyOf(other, { subscription: "other", stages }),
  );
  for (const each of [app, other]) await untilRollout(each, { phase: "Completed", revision: 1 });

  // An override leaves the feed's snapshot as it is, which must not make the two copies a conflict.
  await apply(
    overrideOf(app.space, map(""), { data: { from: "2" } }, { overridePolicy: "ApplyNow" }),
  );
  await untilRollout(other, { phase: "AwaitingApproval", revision: 2 });
  await untilRollout(app, { stage: "rest", message: expect.stringContaining(other.key) });
  expect(await values()).toEqual(["2", "1"]);

  await decideGate(as("reviewer"), {
    ...other.at,
    revision: 2,
    stage: "rest",
    decision: "Approved",
  });
  await untilRollout(app, { phase: "Completed", revision: 2 });
  expect(await values()).toEqual(["2", "2"]);
  await actOnRollout(as(), { ...other.at, revision: 2, action: "Abort" });
  await expect.poll(values).toEqual(["1", "1"]);
});

test("a team's gate holds against a sharer, a forged status and a missing feed", async () => {
  const { space, editor } = await createTeam([1, 2]);
  const app = new App(space, "app");
  const team = () => ({ ...as(), caller: editor });
  const submit = (...objects) => vi.waitFor(() => commitChange(team(), change(objects)));
  const map = (from: string) => configMap(space, "settings", { from });
  const values = async () => (await fieldOnMembers(map(""), "data", "from")).slice(0, 2);
  const feeds = [namespace(space), map("1")];
  const policy = policyOf(app, { stages: [CANARY, { ...REST, requireApproval: true }] });
  // The sharer comes first, so members take the object's content from it.
  await submit(...feeds, subscription(space, "sharer", feeds));
  await expect.poll(values).toEqual(["1", "1"]);
  await submit(subscription(space, "app", feeds));
  await app.ready();
  await submit(policy);
  await untilRollout(app, { phase: "Completed", revision: 1 });

  await submit(map("2"));
  await untilRollout(app, { phase: "AwaitingApproval", revision: 2 });
  expect(await values()).toEqual(["2", "1"]);
  const stored = (await hub.get(rolloutPolicies, app.at))!;
  const forged = { ...stored, status: { ...stored.status!, phase: "Completed" as const } };
  await expect(
    editor.hub.replace(rolloutPolicies, forged, { subresource: "status" }),
  ).rejects.toThrow("forbidden");
  const gate = { ...app.at, revision: 2, stage: "rest", decision: "Approved" } as const;
  expect(await failureOf(() => decideGate(team(), gate))).toMatchObject({ code: "Forbidden" });
  expect((await previewChange(team(), change([policy], "delete"))).warnings).toMatchObject([
    { message: expect.stringContaining("member-2 without an approval") },
    { message: expect.stringContaining("revision 2 goes to every cluster") },
  ]);

  await hub.delete(manifests, manifestOf(map("")));
  await app.until({ reason: "MissingFeed" });
  await actOnRollout(team(), { ...app.at, revision: 2, action: "Abort" });
  await untilRollout(app, { phase: "Aborted" });
  // Without the sharer, which the missing feed holds too, the object follows the abort.
  await new App(space, "sharer").remove();
  await expect.poll(values).toEqual(["1", "1"]);

  await submit(map("3"));
  await untilRollout(app, { phase: "AwaitingApproval", revision: 3 });
  expect((await cli(["reject", "rp/app", "-n", space])).stdout).toContain("Rejected the stage");
  await expect.poll(values).toEqual(["1", "1"]);
  await submit(map("4"));
  await untilRollout(app, { phase: "AwaitingApproval", revision: 4 });
  await decideGate(as("reviewer"), { ...gate, revision: 4 });
  await untilRollout(app, { phase: "Completed", revision: 4 });
  // A rollback passes over the revisions that were stopped.
  expect(detail(app).fallback).toMatchObject({ sequence: 1 });
  await hub.delete(rolloutPolicies, app.at);
});

test("the hub refuses a policy that Berth's reader refuses", async () => {
  const app = new App("default", "refused");
  for (const [spec, words] of [
    [{ stages: [CANARY, CANARY] }, "same name"],
    [{ stages: [{ ...CANARY, soak: "5 minutes" }] }, "soak"],
    [{ stages: [{ ...CANARY, maxConcurrent: 0 }] }, "maxConcurrent"],
    [{ stages: [{ ...CANARY, maxConcurrent: "200%" }] }, "maxConcurrent"],
    [{ stages: [CANARY], progressDeadline: "0s" }, "longer than 0"],
    [{ stages: [] }, "stages"],
  ] as const) {
    await expect(
      hub.create(rolloutPolicies, policyOf(app, spec), { dryRun: true }),
    ).rejects.toThrow(words);
    await expect(previewChange(as(), change([policyOf(app, spec)]))).rejects.toThrow(words);
  }
});

test("a rollback restores the spec, a Secret and overrides in one step, and shows who else it reaches", async () => {
  const app = await App.create();
  const login = (password: string) => secret(app.space, "login", { stringData: { password } });
  const map = configMap(app.space, "settings");
  const patch = (name: string, value: string, overridePolicy = "ApplyLater") =>
    overrideOf(`${app.space}-${name}`, map, { data: { [name]: value } }, { overridePolicy });
  const feeds = [namespace(app.space), login("first"), map];
  const file = (...members) =>
    subscription(app.space, "app", feeds, { subscribers: [on(...members)] });
  const sharer = subscription(app.space, "sharer", feeds.slice(0, 2), { subscribers: [on(3)] });
  await apply(...feeds, patch("edited", "1"), file(1), sharer);
  await app.ready({ revision: 1 });
  await apply(login("second"), patch("edited", "2"), patch("added", "2"), file(1, 2));
  await app.ready({ revision: 2 });
  await apply(patch("unreviewed", "3"));
  await expect.poll(() => inbox(app.space)).toHaveLength(1);

  const [latest, first] = listRevisions(as(), app.at).revisions;
  expect(latest).toMatchObject({
    cause: "SubscriptionUpdate",
    author: "admin",
    clusters: 2,
    changed: { total: 4 },
  });
  const diff = JSON.stringify(compareRevisions(as(), { ...app.at, from: 1, to: 2 }));
  expect(diff).toContain("(hidden, changed)");
  expect(diff).not.toMatch(new RegExp(`first|second|${btoa("second")}`));

  const preview = await act("rollback", [first.object]);
  expect(preview.impact.subscriptions.items.map(({ name }) => name).sort()).toEqual([
    "app",
    "sharer",
  ]);
  await app.ready({ revision: 3, completedReleases: 1 });
  expect((await live(1, map))!.data).toEqual({ from: "feed", edited: "1" });
  await expect
    .poll(() => fieldOnMembers(login(""), "data", "password"))
    .toEqual([btoa("first"), undefined, btoa("first")]);
  expect(listRevisions(as(), app.at).revisions[0]).toMatchObject({
    cause: "Rollback",
    restores: 1,
    author: "admin",
  });
  expect(compareRevisions(as(), { ...app.at, from: 1, to: 3 }).changes.total).toBe(0);
  expect(inbox(app.space)).toHaveLength(1);
});
