import { expect, test } from "vitest";
import { listQuery } from "@/lib/contract/common";
import { feedOf } from "@/lib/model/feed";
import { getApproval } from "@/lib/service/approvals";
import { decide, previewDecision } from "@/lib/service/decisions";
import { listReleases } from "@/lib/service/history";
import { App, fieldOnMembers } from "./support/app";
import { overrideOf } from "./support/changes";
import { clusterKey, setLabel } from "./support/clusters";
import { useControllers } from "./support/controllers";
import { uniqueName } from "./support/fleet";
import { secret } from "./support/objects";
import { NOW } from "./support/overrides";
import { failureOf, useService } from "./support/service";
import { deliverSettings, everywhere, from } from "./support/settings";

const { as, act, apply, approve, inbox, latest } = useService(useControllers());

const releasesOf = (name: string) =>
  listReleases(as(), { ...listQuery.parse({}), kind: "Globalization", name }).items;

test("a revision is approved for some clusters first, and waits for the rest", async () => {
  const { settings, values, settled } = await deliverSettings();
  const patch = overrideOf(uniqueName(), settings, from("new"));
  await apply(patch);
  const choice = { revisions: [latest(patch).revision], clusters: [clusterKey(2)] };
  const { impact } = await previewDecision(as("reviewer"), choice);
  expect(impact.reach).toMatchObject({ touched: 1, unchanged: 2 });

  await decide(as("reviewer"), { ...choice, decision: "Approved", impactId: impact.id });
  expect(await settled()).toEqual(["feed", "new", "feed"]);
  expect(inbox(patch.metadata.name)).toMatchObject([{ clusters: 2, author: "admin" }]);
  expect(await getApproval(as(), latest(patch))).toMatchObject({
    awaitedOn: { items: [{ name: "member-1" }, { name: "member-3" }] },
    runsOn: { items: [{ name: "member-2" }] },
  });
  expect(await failureOf(() => approve(patch, [2]))).toMatchObject({ code: "BadRequest" });

  await approve(patch);
  await expect.poll(values).toEqual(everywhere("new"));
  expect(inbox(patch.metadata.name)).toEqual([]);
});

test("several are decided at once, and none if one is stale or the impact has changed", async () => {
  const { app, settings, values } = await deliverSettings();
  const first = overrideOf(uniqueName(), settings, from("one"));
  const second = overrideOf(uniqueName(), settings, { data: { second: "old" } });
  await apply(first, second);
  const both = () => ({ revisions: [first, second].map((each) => latest(each).revision) });
  const approveAll = (choice) => decide(as("reviewer"), { ...choice, decision: "Approved" });

  const seen = both();
  await apply(overrideOf(second.metadata.name, settings, { data: { second: "new" } }));
  expect(await failureOf(() => approveAll(seen))).toMatchObject({
    code: "Stale",
    message: expect.stringContaining("revision 2"),
  });

  const { impact } = await previewDecision(as(), both());
  await apply(overrideOf(uniqueName(), settings, { data: { third: "yes" } }, NOW));
  const outdated = { ...both(), impactId: impact.id };
  expect(await failureOf(() => approveAll(outdated))).toMatchObject({ code: "Stale" });
  expect(inbox(app.space)).toHaveLength(2);

  expect((await approveAll(both())).decided).toMatchObject(Array(2).fill({ state: "Released" }));
  await expect.poll(() => fieldOnMembers(settings, "data", "second")).toEqual(everywhere("new"));
  await expect.poll(values).toEqual(everywhere("one"));
});

test("history tells who released each revision, and why", async () => {
  const prod = { clusterAffinity: { matchLabels: { env: "prod" } } };
  const { app, settings, values } = await deliverSettings({ subscribers: [prod] });
  const name = uniqueName();
  const saying = (value: string, spec = {}) => overrideOf(name, settings, from(value), spec);
  const shipped = (...expected) => expect.poll(values).toEqual(expected);

  await apply(saying("now", NOW));
  await shipped("now", "now", undefined);
  await apply(saying("approved"));
  await approve(saying(""), [1]);
  await shipped("approved", "now", undefined);
  await apply(saying("rejected"));
  const revisions = [latest(saying("")).revision];
  await decide(as("reviewer"), { revisions, decision: "Rejected", reason: "Too soon" });
  await apply(saying("rode"), { ...settings, data: { from: "update" } });
  await shipped("rode", "rode", undefined);
  await apply(saying("placed"));
  await expect.poll(() => latest(saying("")).created).toBeDefined();
  await setLabel(3, "env", "prod");
  await shipped("rode", "rode", "placed");

  await expect
    .poll(() => releasesOf(name))
    .toMatchObject([
      {
        sequence: 5,
        how: "Placement",
        clusters: { items: [{ name: "member-3" }] },
        restorable: undefined,
      },
      { sequence: 4, how: "Update", who: "admin", subscription: app.at },
      { sequence: 3, how: "Rejection", who: "reviewer", why: "Rejected: Too soon" },
      {
        sequence: 2,
        how: "Approval",
        who: "reviewer",
        clusters: { items: [{ name: "member-1" }] },
      },
      { sequence: 1, how: "ApplyNow", who: "admin" },
    ]);

  await act("restore", [releasesOf(name).at(-1).restorable]);
  await shipped("now", "now", "now");
  expect(latest(saying(""))).toMatchObject({ sequence: 6, author: "admin" });
});

test("a deleted override of a Secret is restored as a new revision, with its data unseen", async () => {
  const app = await App.create();
  const login = secret(app.space, "login", { stringData: { password: "hidden-feed" } });
  const passwords = () => fieldOnMembers(login, "data", "password");
  await app.deliver([login]);
  const patch = overrideOf(uniqueName(), login, { stringData: { password: "hidden-patch" } }, NOW);
  await apply(patch);
  await expect.poll(passwords).toEqual(everywhere(btoa("hidden-patch")));
  await act("delete", [feedOf(patch)]);
  await expect.poll(passwords).toEqual(everywhere(btoa("hidden-feed")));

  const releases = releasesOf(patch.metadata.name);
  expect(releases).toMatchObject([{ deleted: true, who: "admin" }, { sequence: 1 }]);
  const preview = await act("restore", [releases[1].restorable]);
  await expect.poll(passwords).toEqual(everywhere(btoa("hidden-patch")));
  expect(latest(patch)).toMatchObject({ sequence: 3, state: "Released" });
  const answers = [releases, preview, await getApproval(as(), latest(patch))];
  expect(JSON.stringify(answers)).not.toMatch(/hidden-|aGlkZGVu/);
});
