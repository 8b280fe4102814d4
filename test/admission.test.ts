import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { namespaces, secrets } from "@/lib/model/core-resources";
import { RESERVED_NAMESPACE } from "@/lib/model/labels";
import { approvals, bases, descriptions, hubKinds, overrideRevisions } from "@/lib/model/resources";
import { createNamespace, fleet, uniqueName } from "./support/fleet";
import { grant } from "./support/grant";

const { hub: admin, reviewer } = fleet;
const feed = { apiVersion: "v1", kind: "ConfigMap", name: "settings", namespace: "shop" };
const content = { feeds: [feed], subscribers: [] };

/** For each kind: a body, and a merge patch that changes it. */
const WRITTEN = {
  Subscription: [{ spec: content }, { spec: { priority: 1 } }],
  Manifest: [{ template: { a: 1 } }, { template: { a: 2 } }],
  HelmChart: [
    { spec: { repo: "https://charts.example", chart: "a", targetNamespace: "a" } },
    { spec: { chart: "b" } },
  ],
  Globalization: [{ spec: {} }, { spec: { priority: 1 } }],
  Localization: [{ spec: {} }, { spec: { priority: 1 } }],
  ManagedCluster: [
    { spec: { clusterId: "0b6f1c52-7a0e-4d63-9c1b-3e5a8d2f4a01", syncMode: "Pull" } },
    { spec: { clusterType: "EdgeCluster" } },
  ],
};
const HISTORY = {
  FeedSnapshot: [
    { spec: { feed, object: { a: { b: 1 } } } },
    { spec: { object: { a: { b: 2 } } } },
  ],
  SubscriptionRevision: [
    { spec: { subscription: "a", sequence: 1, cause: "Created", content, feeds: [] } },
    { spec: { sequence: 2 } },
  ],
  OverrideRevision: [
    { spec: { override: { kind: "Globalization", name: "a" }, sequence: 1, content: {} } },
    { spec: { author: "someone" } },
  ],
};
const GENERATED = {
  ...HISTORY,
  Base: [{ spec: { feeds: [feed] } }, { spec: { feeds: [] } }],
  FeedInventory: [{ spec: { feeds: [feed] } }, { spec: { feeds: [] } }],
  Description: [{ spec: { deployer: "Generic" } }, { spec: { raw: ["e30="] } }],
};

let namespace;
beforeAll(async () => {
  namespace = await createNamespace(admin, "admission");
});
afterAll(async () => {
  await admin.delete(namespaces, { name: namespace });
  await vi.waitUntil(async () => !(await admin.get(namespaces, { name: namespace })));
});

function draft(name, body, metadata = {}) {
  const kind = hubKinds.find((known) => known.kind === name);
  const where = { name: uniqueName(), ...(kind.namespaced && { namespace }), ...metadata };
  return [kind, { apiVersion: kind.apiVersion, kind: name, metadata: where, ...body }];
}

const annotated = (annotations) => ({ metadata: { annotations } });
const refusedBy = (policy) => ({ message: expect.stringContaining(`'${policy}'`) });

test("a viewer reads every hub kind but no Secret, and writes nothing", async () => {
  for (const kind of hubKinds) await reviewer.list(kind);
  const forbidden = { status: 403 };
  await expect(reviewer.list(secrets, { namespace: RESERVED_NAMESPACE })).rejects.toMatchObject(
    forbidden,
  );
  await expect(reviewer.create(...draft("Localization", { spec: {} }))).rejects.toMatchObject(
    forbidden,
  );
});

describe("an approval", () => {
  const by = (approver) =>
    draft("Approval", { spec: { revision: "r", decision: "Approved", approver } });

  test("names the user who creates it, admins included", async () => {
    await reviewer.create(...by("reviewer"));
    await expect(reviewer.create(...by("admin"))).rejects.toThrow("requesting user, reviewer.");
    await expect(admin.create(...by("reviewer"))).rejects.toMatchObject(
      refusedBy("berth-approver"),
    );
  });

  test("can be labelled by someone else, but never says anything else", async () => {
    const { metadata } = await reviewer.create(...by("reviewer"));
    await admin.mergePatch(approvals, metadata, { metadata: { labels: { audited: "yes" } } });
    for (const spec of [{ decision: "Rejected" }, { revision: "other" }, { approver: "admin" }]) {
      await expect(admin.mergePatch(approvals, metadata, { spec })).rejects.toThrow(
        "never changes",
      );
    }
  });
});

test.each(Object.entries(HISTORY))("not even an admin changes a %s", async (name, [body, edit]) => {
  const [kind, object] = draft(name, body);
  await admin.create(kind, object);
  await expect(admin.mergePatch(kind, object.metadata, edit)).rejects.toThrow("never changes");
});

describe("a user whom RBAC lets write everything", () => {
  const apiGroups = ["apps.clusternet.io", "clusters.clusternet.io", "berth.dev"];
  beforeAll(() => grant({ apiGroups, resources: ["*"], verbs: ["create", "update", "patch"] }));

  test.each(Object.entries(WRITTEN))(
    "cannot forge the author of a %s",
    async (name, [body, edit]) => {
      const refused = refusedBy("berth-author");
      const signed = { "berth.dev/author": "admin", "berth.dev/authored": "1" };
      const [kind, object] = draft(name, body, { annotations: signed });
      const patch = (change) => reviewer.mergePatch(kind, object.metadata, change);
      await expect(reviewer.create(kind, object)).rejects.toMatchObject(refused);

      await admin.create(kind, object);
      await patch(edit);
      await expect(patch(annotated({ "berth.dev/authored": "2" }))).rejects.toMatchObject(refused);
      await expect(patch(annotated({ "berth.dev/author": "ada" }))).rejects.toMatchObject(refused);
      await patch(annotated({ "berth.dev/author": "reviewer", "berth.dev/authored": "2" }));
      await patch({ metadata: { annotations: null } });
      await expect(patch(annotated({ "berth.dev/authored": "3" }))).rejects.toMatchObject(refused);
      await admin.delete(kind, object.metadata);
    },
  );

  test.each(Object.entries(GENERATED))("cannot create or edit a %s", async (name, [body, edit]) => {
    const [kind, object] = draft(name, body);
    await expect(reviewer.create(kind, object)).rejects.toThrow("Only Berth creates");
    await admin.create(kind, object);
    await expect(reviewer.mergePatch(kind, object.metadata, edit)).rejects.toThrow(
      "denied request",
    );
    await reviewer.mergePatch(kind, object.metadata, { metadata: { labels: { seen: "yes" } } });
  });

  test("cannot release a revision through its status", async () => {
    const { metadata } = await admin.create(
      ...draft("OverrideRevision", HISTORY.OverrideRevision[0]),
    );
    const ride = {
      subscription: "a/b",
      revision: 1,
      cause: "Created",
      time: "2030-01-01T00:00:00Z",
    };
    const release = (user) =>
      user.mergePatch(
        overrideRevisions,
        metadata,
        { status: { rides: [ride] } },
        { subresource: "status" },
      );
    await expect(release(reviewer)).rejects.toMatchObject(refusedBy("berth-releases"));
    expect((await release(admin)).status.rides).toEqual([ride]);
  });

  test("can report on a Description, but cannot touch its sources", async () => {
    const annotations = { "berth.dev/sources": "{}" };
    const { metadata } = await admin.create(
      ...draft("Description", GENERATED.Description[0], { annotations }),
    );
    const patch = (change, options) => reviewer.mergePatch(descriptions, metadata, change, options);
    await patch({ status: { phase: "Success" } }, { subresource: "status" });
    for (const sources of ["[]", null]) {
      await expect(patch(annotated({ "berth.dev/sources": sources }))).rejects.toThrow(
        "Only Berth writes",
      );
    }
  });

  test("counts as Berth once allowed to reconcile hubs", async () => {
    const revoke = await grant({
      apiGroups: ["berth.dev"],
      resources: ["hubs"],
      verbs: ["reconcile"],
    });
    try {
      const base = await reviewer.create(...draft("Base", GENERATED.Base[0]));
      expect(base.spec.feeds).toEqual([feed]);
    } finally {
      await revoke();
    }
  });
});

test("garbage collection and namespace deletion get past the policies", async () => {
  const doomed = await createNamespace(admin, "doomed");
  const create = (name, metadata) =>
    admin.create(...draft(name, GENERATED[name][0], { namespace: doomed, ...metadata }));
  const { apiVersion, kind, metadata } = await create("Base");
  const ownerReferences = [{ apiVersion, kind, name: metadata.name, uid: metadata.uid }];
  const child = await create("Description", { ownerReferences });
  await create("OverrideRevision");

  // In the foreground, the collector also updates the owner, to take its finalizer off.
  const path = `/apis/${apiVersion}/namespaces/${doomed}/bases/${metadata.name}`;
  await admin.json({ method: "DELETE", path, body: { propagationPolicy: "Foreground" } });
  await expect.poll(() => admin.get(descriptions, child.metadata)).toBeUndefined();
  await expect.poll(() => admin.get(bases, metadata)).toBeUndefined();

  await admin.delete(namespaces, { name: doomed });
  await expect.poll(() => admin.get(namespaces, { name: doomed })).toBeUndefined();
});
