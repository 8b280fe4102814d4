import { afterEach, expect, onTestFinished, test } from "vitest";
import { Fleet } from "@/lib/fleet/fleet";
import { REQUIRED_MARKER } from "@/lib/kube/admission";
import { configMaps } from "@/lib/model/core-resources";
import { ANNOTATION, FINALIZER, RESERVED_NAMESPACE } from "@/lib/model/labels";
import { approvals, globalizations, HUB_NAME, hubs } from "@/lib/model/resources";
import { commitChange } from "@/lib/service/changes";
import { decide } from "@/lib/service/decisions";
import { setPolicy } from "@/lib/service/session";
import { write } from "./support/app";
import { change, overrideOf } from "./support/changes";
import { on } from "./support/clusters";
import { useControllers } from "./support/controllers";
import { fleet, uniqueName } from "./support/fleet";
import { grant } from "./support/grant";
import { configMap } from "./support/objects";
import { NOW } from "./support/overrides";
import { failureOf, useService } from "./support/service";
import { deliverSettings, everywhere, from } from "./support/settings";

const controllers = useControllers();
const { as, apply, approve, inbox, latest } = useService(controllers);
const { hub } = fleet;

/** The admission policy that refuses an override without an author, if one does. */
function refuserOfUnsigned() {
  const unsigned = overrideOf(uniqueName(), configMap("default", "none"), {});
  return hub.create(globalizations, unsigned, { dryRun: true }).then(
    () => undefined,
    ({ message }) => /'(berth-[a-z-]+)'/.exec(message)[1],
  );
}

const patchHub = (patch: object) => hub.mergePatch(hubs, { name: HUB_NAME }, patch);

async function choose(policy: "Required" | "OnUpdate") {
  await setPolicy(as(), { policy });
  await expect.poll(async () => Boolean(await refuserOfUnsigned())).toBe(policy === "Required");
}

afterEach(async () => {
  if (!controllers.isAsConfigured) await controllers.start();
  await choose("OnUpdate");
});

/** With a view of the hub of its own, and no controllers. */
async function deleteFromCommandLine(object: object) {
  const view = new Fleet(hub);
  const interrupt = new AbortController();
  try {
    await view.start(interrupt.signal);
    await commitChange({ fleet: view, caller: { name: "admin", hub } }, change([object], "delete"));
  } finally {
    interrupt.abort();
  }
}

/** An approval as kubectl would write it. */
function approvalBy(approver: string, { revision }: { revision: string }) {
  const { apiVersion, kind } = approvals;
  const metadata = { namespace: RESERVED_NAMESPACE, name: uniqueName("decision") };
  return { apiVersion, kind, metadata, spec: { revision, decision: "Approved", approver } };
}

test("nothing ships an override but somebody else's approval", async () => {
  const { app, settings, values, updateFeed } = await deliverSettings({ subscribers: [on(1, 2)] });
  await choose("Required");
  const patch = overrideOf(uniqueName(), settings, from("new"), NOW);
  expect(await apply(patch)).toMatchObject({
    waiting: { total: 1 },
    impact: { reach: { touched: 0 } },
  });

  const own = { revisions: [latest(patch).revision], decision: "Approved" as const };
  expect(await failureOf(() => decide(as(), own))).toMatchObject({ code: "Forbidden" });
  await expect(hub.create(approvals, approvalBy("reviewer", latest(patch)))).rejects.toThrow(
    "berth-approver",
  );
  await write(approvals, approvalBy("admin", latest(patch)));
  await updateFeed();
  await app.ready({ revision: 2 });
  await app.edit({ subscribers: [on(1, 2, 3)] });
  await app.ready();
  expect(await values()).toEqual(everywhere("feed"));
  expect(inbox(app.space)).toMatchObject([{ clusters: 3, cannotApprove: expect.any(String) }]);

  await approve(patch);
  await expect.poll(values).toEqual(everywhere("new"));
});

test("a change or deletion must name its author, who is known even if Berth was down", async () => {
  const { app, settings, values, updateFeed } = await deliverSettings();
  const patch = overrideOf(uniqueName(), settings, from("new"), NOW);
  await write(globalizations, patch);
  await expect.poll(values).toEqual(everywhere("new"));
  await choose("Required");
  const { metadata } = patch;
  const stored = () => hub.get(globalizations, metadata);
  await expect.poll(async () => (await stored()).metadata.finalizers).toEqual([FINALIZER]);

  await expect(hub.mergePatch(globalizations, metadata, { spec: { priority: 1 } })).rejects.toThrow(
    ANNOTATION.author,
  );
  await expect(hub.delete(globalizations, metadata)).rejects.toThrow("before you delete");
  await hub.mergePatch(globalizations, metadata, { metadata: { labels: { team: "a" } } });

  await controllers.stop();
  await deleteFromCommandLine(patch);
  expect((await stored()).metadata.deletionTimestamp).toBeDefined();
  onTestFinished(
    await grant({
      apiGroups: ["apps.clusternet.io"],
      resources: ["globalizations"],
      verbs: ["patch"],
    }),
  );
  await expect(
    fleet.reviewer.mergePatch(globalizations, metadata, { metadata: { finalizers: null } }),
  ).rejects.toThrow("Only Berth removes");
  await controllers.start();
  await expect.poll(stored).toBeUndefined();
  expect(latest(patch)).toMatchObject({ deleted: true, author: "admin", state: "Waiting" });
  await updateFeed();
  await app.ready({ revision: 2 });
  expect(await values()).toEqual(everywhere("new"));

  await approve(patch);
  await expect.poll(values).toEqual(everywhere("feed"));
});

test("only an admin changes the policy, and that ships nothing by itself", async () => {
  const { app, settings, settled, values, updateFeed } = await deliverSettings();
  const byReviewer = () => setPolicy(as("reviewer"), { policy: "Required" });
  expect(await failureOf(byReviewer)).toMatchObject({ code: "Forbidden" });
  const earlier = overrideOf(uniqueName(), settings, from("earlier"));
  await apply(earlier);
  await expect.poll(() => latest(earlier).created).toBeDefined();

  await choose("Required");
  const during = overrideOf(uniqueName(), settings, from("during"), { ...NOW, priority: 900 });
  await apply(during);
  const own = await write(approvals, approvalBy("admin", latest(earlier)));
  await expect
    .poll(async () => (await hub.get(approvals, own.metadata)).metadata.annotations)
    .toBeDefined();
  await expect.poll(() => latest(during).created).toBeDefined();

  await choose("OnUpdate");
  expect(await settled()).toEqual(everywhere("feed"));
  await updateFeed();
  await app.ready({ revision: 3 });
  expect(await values()).toEqual(everywhere("earlier"));
});

test("signatures are required even if the policy is set while Berth is down", async () => {
  await controllers.stop();
  await patchHub({ spec: { approvalPolicy: "Required" } });
  await expect.poll(refuserOfUnsigned).toBe("berth-signature");
});

test("the marker alone requires signatures, as on a server that does not know the Hub kind yet", async () => {
  await choose("Required");
  await expect.poll(() => hub.get(configMaps, REQUIRED_MARKER)).toBeDefined();
  await controllers.stop();
  await patchHub({ spec: { approvalPolicy: "OnUpdate" } });
  await expect.poll(refuserOfUnsigned).toBe("berth-signature-marker");
});
