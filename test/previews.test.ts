import { afterEach, expect, test } from "vitest";
import { parse } from "yaml";
import { feedOf } from "@/lib/model/feed";
import { ANNOTATION, RESERVED_NAMESPACE } from "@/lib/model/labels";
import { globalizations, manifests } from "@/lib/model/resources";
import { getApproval, latestRevision } from "@/lib/service/approvals";
import { commitChange, previewChange } from "@/lib/service/changes";
import { decide } from "@/lib/service/decisions";
import { toApiError } from "@/lib/service/failures";
import { getSource } from "@/lib/service/feeds";
import {
  App,
  fieldOnMembers,
  holdersOf,
  live,
  manifestOf,
  replicasOf,
  store,
  uidsOf,
} from "./support/app";
import { change, overrideOf, subscription } from "./support/changes";
import { on } from "./support/clusters";
import { useControllers } from "./support/controllers";
import { fleet, uniqueName } from "./support/fleet";
import { configMap, deployment, namespace, secret } from "./support/objects";

const controllers = useControllers();
const as = (name = "admin") => ({
  fleet: controllers.view,
  caller: { name, hub: name === "admin" ? fleet.hub : fleet.reviewer },
});
const failureOf = (promise: Promise<unknown>) =>
  promise.then(() => expect.unreachable(), toApiError);

const applied: object[] = [];
async function apply(...objects: object[]) {
  applied.push(...objects);
  return (await commitChange(as(), change(objects))).preview;
}
afterEach(async () => {
  const objects = applied.splice(0).map(feedOf);
  if (objects.length > 0) await commitChange(as(), { ...change([], "delete"), objects });
});

/** An app in a hub namespace that does not exist yet. */
function newApp() {
  const app = new App(uniqueName("app"));
  return {
    app,
    subscribe: (feeds, spec?) =>
      subscription(app.space, "app", [namespace(app.space), ...feeds], spec),
  };
}

const DIVIDED = {
  schedulingStrategy: "Dividing",
  subscribers: [
    { ...on(1), weight: 1 },
    { ...on(2), weight: 2 },
  ],
};

test("members get the objects that the preview showed, and the same diff is shown once", async () => {
  const { app, subscribe } = newApp();
  const web = deployment(app.space, "web", 3);
  const first = await apply(namespace(app.space), web, subscribe([web], DIVIDED));
  await app.ready();
  const created = first.impact.subscriptions.items[0].changes.items.filter(
    ({ feed }) => feed.name === "web",
  );
  expect(created.map(({ clusters }) => clusters.items)).toEqual([["member-1"], ["member-2"]]);
  expect(await live(1, web)).toMatchObject(parse(created[0].variants.items[0].after));
  expect(await live(2, web)).toMatchObject(parse(created[1].variants.items[0].after));
  expect(await replicasOf(web)).toEqual([1, 2, undefined]);

  const { impact } = await previewChange(
    as(),
    change([{ ...web, spec: { ...web.spec, minReadySeconds: 1 } }]),
  );
  expect(impact.subscriptions.items[0].changes.items).toMatchObject([
    { action: "Update", clusters: { items: ["member-1", "member-2"] }, variants: { total: 2 } },
  ]);
  expect((await previewChange(as(), change([web]))).impact.reach).toMatchObject({
    touched: 0,
    unchanged: 2,
  });
});

test("an override that is applied with an update of its feed rides along, as previewed", async () => {
  const { app, subscribe } = newApp();
  const settings = configMap(app.space, "settings");
  await apply(namespace(app.space), settings, subscribe([settings]));
  await app.ready();

  const patch = overrideOf(uniqueName(), settings, { data: { patched: "yes" } });
  const preview = await apply({ ...settings, data: { from: "update" } }, patch);
  expect(preview.waiting.total).toBe(0);
  expect(preview.impact.subscriptions.items[0].ridingAlong.items).toMatchObject([
    { override: { name: patch.metadata.name } },
  ]);
  await expect
    .poll(() => fieldOnMembers(settings, "data"))
    .toEqual(Array(3).fill({ from: "update", patched: "yes" }));
});

test("a revision can be approved the moment it is applied, but not once it has been edited", async () => {
  const { app, subscribe } = newApp();
  const settings = configMap(app.space, "settings");
  await apply(namespace(app.space), settings, subscribe([settings]));
  await app.ready();
  const name = { kind: "Globalization", name: uniqueName() } as const;

  const preview = await apply(overrideOf(name.name, settings, { data: { from: "first" } }));
  expect([preview.impact.reach.touched, preview.waiting.items[0].impact.reach.touched]).toEqual([
    0, 3,
  ]);
  const first = latestRevision(as(), name);
  await expect
    .poll(() =>
      controllers.view.state.overrideRevisions.get(`${RESERVED_NAMESPACE}/${first.revision}`),
    )
    .toBeDefined();
  await apply(overrideOf(name.name, settings, { data: { from: "second" } }));
  expect(
    await failureOf(decide(as("reviewer"), { revisions: [first.revision], decision: "Approved" })),
  ).toMatchObject({ code: "Stale" });

  const { revision, impact, author } = await getApproval(
    as("reviewer"),
    latestRevision(as(), name),
  );
  expect(author).toBe("admin");
  const { decided } = await decide(as("reviewer"), {
    revisions: [revision],
    decision: "Approved",
    impactId: impact.id,
  });
  expect(decided).toMatchObject([{ state: "Released", outcome: "Approved by reviewer" }]);
  await expect
    .poll(() => fieldOnMembers(settings, "data", "from"))
    .toEqual(Array(3).fill("second"));
});

test("an object that moves between Subscriptions in one change is never deleted", async () => {
  const { app, subscribe } = newApp();
  const settings = configMap(app.space, "settings");
  await apply(namespace(app.space), settings, subscribe([settings]));
  await app.ready();
  const uids = await uidsOf(settings);

  const { impact } = await apply(subscribe([]), subscription(app.space, "heir", [settings]));
  expect(impact.subscriptions.items.find(({ name }) => name === "app").changes.items).toMatchObject(
    [{ action: "Leave", note: expect.stringContaining(`${app.space}/heir`) }],
  );
  await Promise.all([app.ready(), new App(app.space, "heir").ready()]);
  expect(await uidsOf(settings)).toEqual(uids);
});

test("a deletion lists what goes first, and what stays with its reason", async () => {
  const { app, subscribe } = newApp();
  const settings = configMap(app.space, "settings");
  await apply(namespace(app.space), settings, subscribe([settings]));
  await app.ready();

  const { preview } = await commitChange(as(), change([subscribe([settings])], "delete"));
  expect(preview.impact.subscriptions.items[0].changes.items).toMatchObject([
    { action: "Delete", feed: { kind: "ConfigMap" }, clusters: { total: 3 } },
    {
      action: "Leave",
      feed: { kind: "Namespace" },
      note: expect.stringContaining(ANNOTATION.prune),
    },
  ]);
  await app.gone();
  expect([await holdersOf(settings), await holdersOf(namespace(app.space))]).toEqual([
    [],
    [1, 2, 3],
  ]);
});

test("a commit is refused if its object has changed since the preview, however lately", async () => {
  const settings = configMap("default", uniqueName());
  await store(settings);
  const mine = change([{ ...settings, data: { from: "me" } }]);
  const { id } = await previewChange(as(), mine);
  await store({ ...settings, data: { from: "someone" } });

  const failure = await failureOf(commitChange(as(), { ...mine, previewId: id }));
  expect(failure).toMatchObject({
    code: "Stale",
    preview: { hub: { items: [{ before: expect.stringContaining("someone") }] } },
  });
  expect((await fleet.hub.get(manifests, manifestOf(settings))).template.data).toEqual({
    from: "someone",
  });
});

const BAD_WEB = `apiVersion: apps/v1
kind: Deployment
metadata: { name: web }
spec:
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec:
      containers:
        - name: web
          image: web:1
`;

test.each([
  ["an unknown field", "          imagePulPolicy: Always\n", 12, /unknown field .*imagePulPolicy/],
  [
    "a wrong type",
    "          ports:\n            - containerPort: http\n",
    13,
    /containerPort must be of the type int32/,
  ],
  [
    "a wrong value",
    "          imagePullPolicy: Sometimes\n",
    12,
    /imagePullPolicy: Unsupported value/,
  ],
])(
  "%s in a feed is refused at its line, and nothing is written",
  async (_, extra, line, message) => {
    const settings = configMap("default", uniqueName());
    const { issues } = await failureOf(commitChange(as(), change([BAD_WEB + extra, settings])));
    expect(issues).toMatchObject([
      { file: "app.yaml", line, message: expect.stringMatching(message) },
    ]);
    expect(await fleet.hub.get(manifests, manifestOf(settings))).toBeUndefined();
  },
);

test("a patch that cannot apply is refused at its line, even if it would wait", async () => {
  const { app, subscribe } = newApp();
  const settings = configMap(app.space, "settings");
  await apply(namespace(app.space), settings, subscribe([settings]));
  await app.ready();

  const broken = overrideOf(uniqueName(), settings, [{ op: "remove", path: "/data/nope" }]);
  const input = change([broken]);
  const { issues } = await failureOf(commitChange(as(), input));
  expect(issues).toMatchObject([
    { message: expect.stringMatching(/member-1 and 2 more.*\/data\/nope does not exist/) },
  ]);
  expect(input.files[0].text.split("\n")[issues[0].line - 1]).toContain("value:");
  expect(await fleet.hub.get(globalizations, broken.metadata)).toBeUndefined();
});

test("a user who may not write is refused before anything is written", async () => {
  const settings = configMap("default", uniqueName());
  expect(await failureOf(commitChange(as("reviewer"), change([settings])))).toMatchObject({
    code: "Forbidden",
  });
  expect(await fleet.hub.get(manifests, manifestOf(settings))).toBeUndefined();
});

const PASSWORD = "correct-horse-battery";
const leaks = (value: unknown, ...more: string[]) =>
  [PASSWORD, ...more]
    .flatMap((text) => [text, btoa(text)])
    .filter((form) => JSON.stringify(value).includes(form));

test("a Secret with an invalid number is refused by its key, and neither value is shown", async () => {
  const login = secret("default", uniqueName(), {
    stringData: { password: PASSWORD, port: 5432187 },
  });
  const failure = await failureOf(previewChange(as(), change([login])));
  expect(failure.issues).toMatchObject([{ message: expect.stringContaining("stringData.port") }]);
  expect(leaks(failure, "5432187")).toEqual([]);
});

test("a Secret is masked everywhere, shows which key changed, and keeps values that come back masked", async () => {
  const { app, subscribe } = newApp();
  const login = secret(app.space, "login", {
    stringData: { password: PASSWORD, user: "first-user" },
  });
  const first = await apply(namespace(app.space), login, subscribe([login]));
  await app.ready();

  const source = parse(getSource(as(), feedOf(login)).yaml);
  const second = await apply({
    ...source,
    stringData: { ...source.stringData, user: "second-user" },
  });
  const { after } = second.impact.subscriptions.items[0].changes.items[0].variants.items[0];
  expect(parse(after).data).toEqual({ password: "(hidden)", user: "(hidden, changed)" });
  await expect
    .poll(async () => (await live(1, login)).data)
    .toEqual({ password: btoa(PASSWORD), user: btoa("second-user") });

  const patch = overrideOf(uniqueName(), login, { stringData: { user: "third-user" } });
  const third = await apply(patch);
  expect(third.warnings).toMatchObject([{ code: "ExposedSecret" }]);
  const waiting = await getApproval(
    as(),
    latestRevision(as(), { kind: "Globalization", name: patch.metadata.name }),
  );
  const hidden = parse(getSource(as(), feedOf(patch)).yaml);
  const stored = await fleet.hub.get(manifests, manifestOf(login));
  expect(
    leaks(
      [first, source, second, third, waiting, hidden, stored],
      "first-user",
      "second-user",
      "third-user",
    ),
  ).toEqual([]);

  // Aimed at a ConfigMap, the hidden patch would be shown in its diff.
  const retargeted = {
    ...hidden,
    spec: { ...hidden.spec, feed: feedOf(configMap(app.space, "open")) },
  };
  expect(await failureOf(previewChange(as(), change([retargeted])))).toMatchObject({
    code: "InvalidInput",
  });
});
