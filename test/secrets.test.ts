import { expect, test } from "vitest";
import { admissionBindings, admissionPolicies } from "@/lib/kube/admission-policy";
import { events, secrets } from "@/lib/model/core-resources";
import { readPart } from "@/lib/model/description";
import { feedOf } from "@/lib/model/feed";
import { ANNOTATION, HUB_KEY_SECRET, LABEL, RESERVED_NAMESPACE } from "@/lib/model/labels";
import { type AnyObject, dig, type KubeObject, type Resource } from "@/lib/model/object";
import { descriptions, feedSnapshots, hubKinds, manifests } from "@/lib/model/resources";
import { sealFeed, secretRefOf } from "@/lib/model/sealed";
import { commitChange } from "@/lib/service/changes";
import { App, fieldOnMembers, live, manifestOf, store, write } from "./support/app";
import { change } from "./support/changes";
import { clientOf, on } from "./support/clusters";
import { useControllers } from "./support/controllers";
import { createNamespace, fleet, uniqueName } from "./support/fleet";
import { namespace, secret } from "./support/objects";
import { NOW, override } from "./support/overrides";

const controllers = useControllers();

/** The kinds on the hub, other than Secrets, that hold the value in any form; and the log. */
async function leaksOf(value: string) {
  const places = new Map([["log", controllers.log.join("")]]);
  for (const resource of [...hubKinds, events] as Resource<KubeObject>[]) {
    const { items } = await fleet.hub.list(resource);
    const raw = items.flatMap((item) => (dig(item, "spec", "raw") ?? []) as string[]);
    places.set(resource.kind, JSON.stringify(items) + raw.map(atob).join(""));
  }
  const forms = [value, btoa(value)];
  return [...places].flatMap(([place, text]) =>
    forms.some((form) => text.includes(form)) ? place : [],
  );
}

/** As `berth apply` stores a Secret: its Manifest holds only a reference. */
async function sealed(feed: AnyObject) {
  const { object, secret } = sealFeed(controllers.view.state.secrets, RESERVED_NAMESPACE, feed);
  await fleet.hub.create(secrets, secret!);
  return object;
}

test("a Secret and its override reach the members, and only Secrets hold their values", async () => {
  const app = await App.create();
  const [password, token, local] = ["password", "token", "local"].map(uniqueName);
  const login = secret(app.space, "login", {
    stringData: { password },
    data: { token: btoa(token) },
  });
  await app.deliver([await sealed(login)]);
  await app.ready();
  expect((await live(1, login))?.data).toEqual({ password: btoa(password), token: btoa(token) });

  await override(login, { stringData: { password: local } }, { ...NOW, member: 2 });
  await expect
    .poll(() => fieldOnMembers(login, "data", "password"))
    .toEqual([password, local, password].map((value) => btoa(value)));
  await app.ready();
  expect(await leaksOf(password)).toEqual([]);
  expect(await leaksOf(token)).toEqual([]);
  expect(await leaksOf(local)).toEqual(["Localization"]);
});

test("a Secret in a hand-written Manifest spreads no further, and loses the keys it drops", async () => {
  const app = await App.create();
  const password = uniqueName("password");
  const login = secret(app.space, "login", { stringData: { password, old: "x" } });
  await app.deliver([login]);
  await app.ready();

  await store(secret(app.space, "login", { stringData: { password } }));
  await app.ready({ revision: 2 });
  expect((await live(3, login))?.data).toEqual({ password: btoa(password) });
  expect(await leaksOf(password)).toEqual(["Manifest"]);
});

test.each<[string, (password: string) => object, string]>([
  ["an integer", (password) => ({ stringData: { password, port: 5432 } }), "port"],
  ["plain text under data", (password) => ({ data: { password } }), "password"],
  ["a misspelt field", (password) => ({ stringdata: { password } }), "stringdata"],
])("a Secret with %s is reported by key, never by value", async (_, fields, key) => {
  const app = await App.create();
  const password = uniqueName("password");
  await app.deliver([secret(app.space, "login", fields(password))]);
  expect((await app.until({ reason: "InvalidFeed" })).message).toContain(key);
  expect(await leaksOf(password)).toEqual(["Manifest"]);
});

test.each<[string, (value: string) => object | string]>([
  ["a failed test", (value) => [{ op: "test", path: "/stringData/password", value }]],
  ["an invalid result", (value) => ({ data: { password: value } })],
  ["an unclosed quotation", (value) => `stringData: {password: "${value}`],
  ["an unquoted star", (value) => `stringData: {password: *${value}}`],
  ["an unquoted exclamation mark", (value) => `stringData:\n  password: !${value}`],
  ["an unquoted bar", (value) => `stringData:\n  password: |${value}`],
])("an override of a Secret with %s fails without quoting it", async (_, patch) => {
  const app = await App.create();
  const [password, value] = ["password", "value"].map(uniqueName);
  const login = secret(app.space, "login", { stringData: { password } });
  await override(login, patch(value), NOW);
  await app.deliver([await sealed(login)], { subscribers: [on(1)] });
  await app.until({ reason: "OverrideFailed" });
  expect(await leaksOf(password)).toEqual([]);
  expect(await leaksOf(value)).toEqual(["Globalization"]);
});

/** Makes member-1 refuse the Secrets of one namespace, in words that quote them. */
async function refuseSecrets(namespace: string) {
  const metadata = { name: namespace };
  const rule = { apiGroups: [""], apiVersions: ["v1"], operations: ["*"], resources: ["secrets"] };
  const specs = new Map<Resource, object>([
    [
      admissionPolicies,
      {
        matchConstraints: {
          resourceRules: [rule],
          namespaceSelector: { matchLabels: { "kubernetes.io/metadata.name": namespace } },
        },
        validations: [
          { expression: "false", messageExpression: "'weak: ' + object.data.password" },
        ],
      },
    ],
    [admissionBindings, { policyName: namespace, validationActions: ["Deny"] }],
  ]);
  for (const [resource, spec] of specs) {
    const { apiVersion, kind } = resource;
    await clientOf(1).create(resource, { apiVersion, kind, metadata, spec });
  }
  const probe = () => clientOf(1).create(secrets, secret(namespace, "probe", {}), { dryRun: true });
  await expect
    .poll(() =>
      probe().then(
        () => false,
        () => true,
      ),
    )
    .toBe(true);
  return async () => {
    for (const resource of specs.keys()) await clientOf(1).delete(resource, metadata);
  };
}

test("a member's refusal of a Secret is reported without the values that it quotes", async ({
  onTestFinished,
}) => {
  const space = await createNamespace(clientOf(1));
  onTestFinished(await refuseSecrets(space));
  const app = await App.create();
  const password = uniqueName("password");
  await app.deliver([await sealed(secret(space, "login", { stringData: { password } }))], {
    subscribers: [on(1)],
  });

  expect((await app.until({ reason: "DeliveryFailed" })).message).toContain("weak: ");
  expect(await leaksOf(password)).toEqual([]);
});

test("the sweeper removes the snapshots and sealed Secrets that are unused, and nothing else", async () => {
  const deliver = async () => {
    const app = await App.create();
    const feed = secret(app.space, "login", { data: { password: btoa(uniqueName()) } });
    await app.deliver([feed], { subscribers: [on(1)] });
    await app.ready();
    const [description] = await app.generated(descriptions);
    const { snapshot, object } = readPart(description)!.objects[1];
    const name = secretRefOf(object)!;
    const uids = async () => {
      const found = await Promise.all([
        fleet.hub.get(feedSnapshots, { namespace: RESERVED_NAMESPACE, name: snapshot }),
        fleet.hub.get(secrets, { namespace: RESERVED_NAMESPACE, name }),
        fleet.hub.get(secrets, { namespace: "member-1", name }),
      ]);
      return found.flatMap((each) => each?.metadata.uid ?? []);
    };
    return { app, uids, before: await uids() };
  };
  const [kept, removed] = [await deliver(), await deliver()];
  expect([...kept.before, ...removed.before]).toHaveLength(6);

  const unsubscribed = await sealed(secret(kept.app.space, "spare", { stringData: { a: "b" } }));
  await store(unsubscribed);
  const patch = await override(unsubscribed, { stringData: { a: "c" } });
  const foreign = { namespace: RESERVED_NAMESPACE, name: uniqueName() };
  await write(secrets, { metadata: { ...foreign, labels: { [LABEL.sealed]: "true" } } });
  const others = [
    secretRefOf(unsubscribed)!,
    (await patch.recorded()).spec.secretRef!,
    foreign.name,
    HUB_KEY_SECRET,
  ];

  await controllers.start({ sweepMs: 300 });
  await removed.app.remove();
  await expect.poll(removed.uids).toEqual([]);
  expect(await kept.uids()).toEqual(kept.before);
  for (const name of others)
    expect(await fleet.hub.get(secrets, { namespace: RESERVED_NAMESPACE, name })).toBeDefined();
});

test("a copy of a Secret in another tool's annotation is neither shown nor stored", async () => {
  const app = await App.create();
  const data = { password: btoa("open-sesame") };
  const annotations = {
    "clusternet.io/last-applied-configuration": JSON.stringify({ data }),
    "example.com/backup": `data:\n  password: ${data.password}\n`,
    "objectset.rio.cattle.io/applied": btoa(JSON.stringify({ data })),
    "example.com/owner": "shop",
  };
  const login = secret(app.space, "login", {
    data,
    metadata: { namespace: app.space, name: "login", annotations },
  });
  const { preview } = await commitChange(controllers.asAdmin(), change([login]));
  await store(namespace(app.space));
  await app.subscribe([namespace(app.space), login]);
  await app.ready();

  const snapshot = (await fleet.hub.list(feedSnapshots)).items.find(
    ({ spec }) => spec.feed.namespace === app.space && spec.feed.name === "login",
  );
  const { template } = await fleet.hub.get(manifests, manifestOf(login));
  for (const object of [template, snapshot.spec.object]) {
    expect(Object.keys(object.metadata.annotations).sort()).toEqual([
      ANNOTATION.secretRef,
      "example.com/owner",
    ]);
  }
  expect(JSON.stringify(preview)).not.toContain(data.password);
  await commitChange(controllers.asAdmin(), { ...change([], "delete"), objects: [feedOf(login)] });
});
