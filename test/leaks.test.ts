import { expect, onTestFinished, test } from "vitest";
import type { Endpoint } from "@/lib/contract/endpoint";
import { events, secrets } from "@/lib/model/core-resources";
import { feedKey, feedOf } from "@/lib/model/feed";
import { dig, type KubeObject, type Resource } from "@/lib/model/object";
import {
  appliedManifestWorks,
  helmCharts,
  hubKinds,
  manifestWorks,
  rolloutPolicies,
} from "@/lib/model/resources";
import { App, forgetHistory, live, revisionsOf } from "./support/app";
import { change, overrideOf, subscription } from "./support/changes";
import { serveCharts } from "./support/chart-server";
import { startServe } from "./support/cli";
import { clientOf, clusterKey, on } from "./support/clusters";
import { allEndpoints } from "./support/console";
import { fleet, uniqueName } from "./support/fleet";
import { APP_FILES } from "./support/helm";
import { namespace, secret } from "./support/objects";
import { groupOn, nodeGroup } from "./support/node-groups";
import { switchToPull } from "./support/pull";
import { meddle, Work } from "./support/work";

/** A value as itself, and in base64 at each of the three offsets at which it may lie in a longer text. */
function formsOf(value: string) {
  return [value, ...["", "-", "--"].map((before) => btoa(before + value).slice(4, -4))];
}

test("no Secret value is in a hub object, an event, a log or an answer of the server", async () => {
  const values = Object.fromEntries(
    ["feed", "override", "waiting", "work", "chart", "login", "meddled", "refused"].map((name) => [
      name,
      uniqueName(`sekret-${name}`),
    ]),
  );
  const login = { username: "puller", password: values.login };
  const charts = await serveCharts(login);
  charts.publish("app", "1.0.0", APP_FILES);
  const server = await startServe(fleet.kubeconfig, { BERTH_LOG_LEVEL: "trace" });
  const pull = await switchToPull({ hub: fleet.access.hub, member: fleet.access.members[1] });
  onTestFinished(() => Promise.all([pull.close(), server.stop(), charts.close()]).then());
  const agent = await pull.start();

  const places = new Map<string, string>();
  const headers = { authorization: `Bearer ${server.token}` };
  let stream = "";
  const { body } = await fetch(`${server.url}/api/events`, { headers });
  // It breaks off when the server stops.
  body
    .pipeThrough(new TextDecoderStream())
    .pipeTo(new WritableStream({ write: (text) => void (stream += text) }))
    .catch(() => undefined);
  async function call({ method, path }: Pick<Endpoint, "method" | "path">, input: object) {
    const url = server.url + path.replace(/:(\w+)/g, (_, name) => input[name]);
    const response = await fetch(
      method === "GET" ? `${url}?${new URLSearchParams({ ...input })}` : url,
      {
        method,
        headers: { ...headers, "content-type": "application/json" },
        body: method === "GET" ? undefined : JSON.stringify(input),
      },
    );
    const text = await response.text();
    places.set(`${method} ${path} ${places.size}`, text);
    return { ok: response.ok, text };
  }
  const post = (path: string, input: object) => call({ method: "POST", path }, input);
  async function submit(objects: object[], action: "apply" | "delete" = "apply") {
    await post("/api/previews", change(objects, action));
    const { ok, text } = await post("/api/changes", change(objects, action));
    expect(ok, text).toBe(true);
  }

  const [app, work] = [await App.create(), new Work(1)];
  const { space } = app;
  for (const [name, stringData] of [
    ["pull", login],
    ["values", { "values.yaml": `password: ${values.chart}` }],
  ] as const)
    await fleet.hub.create(secrets, secret(space, name, { stringData }));
  const [fed, embedded] = ["feed", "work"].map((name) =>
    secret(space, name, { stringData: { key: values[name] } }),
  );
  const chart = {
    apiVersion: helmCharts.apiVersion,
    kind: "HelmChart",
    metadata: {
      namespace: space,
      name: "shop",
      annotations: { "berth.dev/values-from": "values" },
    },
    spec: {
      ...charts.oci,
      chart: "app",
      targetNamespace: space,
      chartPullSecret: { namespace: space, name: "pull" },
    },
  };
  const overrides = [
    ["override", "ApplyNow"],
    ["waiting", "ApplyLater"],
  ].map(([name, overridePolicy]) =>
    overrideOf(
      `${space}-${name}`,
      fed,
      { stringData: { [name]: values[name] } },
      { overridePolicy },
    ),
  );
  const group = nodeGroup(space, { targetLabels: { nowhere: "true" } });
  const feeds = [namespace(space), fed, chart, group];
  const documents = [
    ...feeds,
    subscription(space, "app", feeds, { subscribers: [on(1, 2)] }),
    {
      apiVersion: rolloutPolicies.apiVersion,
      kind: "RolloutPolicy",
      metadata: app.at,
      spec: { subscription: "app", stages: [{ name: "all", clusterAffinity: {} }] },
    },
    {
      apiVersion: manifestWorks.apiVersion,
      kind: "ManifestWork",
      metadata: work.at,
      spec: { workload: { manifests: [namespace(space), embedded] } },
    },
  ];
  let removal: Promise<unknown> | undefined;
  const removeAll = () =>
    (removal ??= submit([...documents, ...overrides], "delete").then(() =>
      Promise.all([
        app.gone(),
        work.remove(),
        ...overrides.map(({ metadata }) => forgetHistory(metadata.name)),
      ]),
    ));
  onTestFinished(async () => void (await removeAll()));
  await submit(documents);
  await Promise.all([app.ready({ completedReleases: 2 }), work.settled()]);
  await expect.poll(() => groupOn(1, space)).toBeDefined();
  await submit(overrides);
  await expect
    .poll(() => live(2, fed))
    .toMatchObject({ data: { override: btoa(values.override) } });
  expect(await live(2, secret(space, "login", {}))).toMatchObject({
    data: { password: btoa(values.chart) },
  });

  for (const object of [fed, embedded])
    await meddle(object, { stringData: { key: values.meddled } });
  await work.until({ manifests: [{}, { drift: [{ repaired: true }] }] });
  await post(
    "/api/previews",
    change([secret(space, "feed", { stringData: { key: values.refused, count: 1 } })]),
  );
  await post(
    "/api/previews",
    change([
      secret(space, "feed", {
        type: "kubernetes.io/dockerconfigjson",
        stringData: { ".dockerconfigjson": values.refused },
      }),
    ]),
  );

  const [{ metadata: waiting }] = await revisionsOf(`${space}-waiting`);
  await post("/api/decisions/previews", { revisions: [waiting.name] });
  await post("/api/what-if", { suppositions: [{ type: "remove", clusters: "member-1" }] });
  for (const list of ["feeds", "overrides", "works"]) {
    const { ok, text } = await post("/api/exports", { matching: { list } });
    expect(ok, text).toBe(true);
  }
  const member = { namespace: "member-1", name: "member-1" };
  const helmRecord = secret(space, "sh.helm.release.v1.shop.v1", {});
  const inputs = [
    { revision: waiting.name },
    { ...member, group: space },
    { ...app.at, from: 1, to: 2 },
    ...overrides.map(({ kind, metadata: { name } }) => ({ kind, name })),
    ...[...documents, ...overrides].map((object) => feedOf(object as KubeObject)),
    ...[fed, chart].map((feed) => ({
      ...app.at,
      cluster: clusterKey(1),
      feed: feedKey(feedOf(feed)),
    })),
    { ...work.at, feed: feedKey(feedOf(embedded)) },
    ...[fed, embedded, helmRecord, secret(space, "login", {})].map(({ metadata }) => ({
      ...member,
      in: space,
      apiVersion: "v1",
      kind: "Secret",
      object: metadata.name,
    })),
  ];
  const unanswered = [];
  for (const endpoint of (await allEndpoints()).filter(({ method }) => method === "GET")) {
    const fitting = inputs.flatMap((input) => {
      const parsed = endpoint.input.safeParse(input);
      return parsed.success ? [JSON.stringify(parsed.data)] : [];
    });
    const answers = await Promise.all(
      [...new Set(fitting)].map((input) => call(endpoint, JSON.parse(input))),
    );
    if (!answers.some(({ ok }) => ok)) unanswered.push(endpoint.path);
  }
  // A new route needs an input above, or it would go unsearched. These two serve only other systems' hubs.
  expect(unanswered.sort()).toEqual(["/api/foreign/object", "/api/foreign/objects"]);

  for (const path of [
    `/subscriptions/${app.key}`,
    `/works/${work.at.namespace}/${work.at.name}`,
    `/approvals/${waiting.name}`,
  ])
    expect((await call({ method: "GET", path }, {})).ok, path).toBe(true);

  for (const resource of [...hubKinds, events] as Resource<KubeObject>[]) {
    const { items } = await fleet.hub.list(resource);
    const encoded = items.flatMap((item) =>
      ["raw", "chartRaw", "overrides"].flatMap((field) => dig(item, "spec", field) ?? []),
    );
    const decoded = encoded.filter((each) => typeof each === "string").map(atob);
    places.set(resource.kind, JSON.stringify(items) + decoded.join(""));
  }
  for (const resource of [events, appliedManifestWorks] as Resource<KubeObject>[])
    for (const number of [1, 2] as const)
      places.set(
        `${resource.kind} on ${number}`,
        JSON.stringify(await clientOf(number).list(resource)),
      );
  await removeAll();
  places.set("the server's log", server.output.text()).set("the agent's log", agent.log());
  expect(stream).toContain("subscriptions");
  places.set("the event stream", stream);

  const leaks = [...places].flatMap(([place, text]) =>
    Object.entries(values).flatMap(([name, value]) =>
      formsOf(value).some((form) => text.includes(form)) ? `${name} in ${place}` : [],
    ),
  );
  // An override is the user's own object, and holds what the user wrote into it.
  expect(leaks).toEqual(["override in Globalization", "waiting in Globalization"]);
});
