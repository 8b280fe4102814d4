import { once } from "node:events";
import { connect } from "node:tls";
import { Agent, request } from "undici";
import { afterEach, expect, test } from "vitest";
import { namespaces, pods } from "@/lib/model/core-resources";
import { CONFIGURATION, webhookConfigurations } from "@/lib/reconcile/agent/webhook/configuration";
import { App } from "./support/app";
import { clientOf, type Member, on, proxyHub } from "./support/clusters";
import { useControllers } from "./support/controllers";
import { createNamespace } from "./support/fleet";
import { deployment, podIn, podRule } from "./support/objects";
import { admitted, enforce, inventoryOn, removeRules, writeRules } from "./support/pod-rules";

const controllers = useControllers();
afterEach(removeRules);

const configurationOn = (member: Member) =>
  clientOf(member).get(webhookConfigurations, { name: CONFIGURATION });
const selectorOf = async (pod) => (await admitted(1, pod)).spec.nodeSelector;
const podsIn = async (member: Member, namespace: string) =>
  (await clientOf(member).list(pods, { namespace })).items;
const DEDICATED = { key: "dedicated", operator: "Exists" };

async function labelled(labels: object) {
  const name = await createNamespace(clientOf(1));
  await clientOf(1).mergePatch(namespaces, { name }, { metadata: { labels } });
  return name;
}

test("rules set a new pod's fields, on record, and spare what is exempt", async () => {
  const [space, ignored] = [await labelled({}), await labelled({ "kube-valet.io/ignore": "" })];
  const labels = { test: space };
  await enforce(
    1,
    podRule({ name: `${space}-a` }, labels, {
      nodeSelector: { by: "a" },
      tolerations: [DEDICATED],
    }),
    podRule({ name: `${space}-b` }, labels, { nodeSelector: { by: "b" } }),
    podRule({ name: "a", namespace: space }, labels, { nodeSelector: { by: "own" } }),
    // An API server would refuse a pod with this.
    podRule({ name: "z", namespace: space }, labels, {
      tolerations: [{ ...DEDICATED, value: "x" }],
    }),
  );
  const { metadata, spec } = await admitted(
    1,
    podIn(space, labels, { nodeSelector: { mine: "1" }, tolerations: [{ key: "mine" }] }),
  );
  expect(spec.nodeSelector).toEqual({ by: "own" });
  expect(spec.tolerations.map(({ key }) => key)).toEqual([
    "dedicated",
    "node.kubernetes.io/not-ready",
    "node.kubernetes.io/unreachable",
  ]);
  expect(JSON.parse(metadata.annotations["berth.dev/pod-rules"])).toEqual([
    {
      field: "nodeSelector",
      rule: `${space}/a`,
      beat: [`${space}-b`, `${space}-a`],
      replaced: true,
    },
    { field: "tolerations", rule: `${space}-a`, beat: [], replaced: true },
  ]);

  expect(await selectorOf(podIn("default", labels))).toEqual({ by: "b" });
  for (const pod of [
    podIn(space),
    podIn(ignored, labels),
    podIn("kube-system", labels),
    podIn(space, { ...labels, "pod.initializer.kube-valet.io/protected": "true" }),
    podIn(space, { ...labels, "app.kubernetes.io/name": "berth" }),
  ])
    expect(await selectorOf(pod)).toBeUndefined();
  expect((await inventoryOn(1)).rules.exceptions).toContain(ignored);
  expect(await configurationOn(2)).toBeUndefined();

  await removeRules();
  await expect.poll(() => configurationOn(1)).toBeUndefined();
  await expect.poll(async () => (await inventoryOn(1)).webhook).toBeUndefined();
});

test("a rule is in force before the workloads that are delivered with it, and a DaemonSet keeps its nodes", async () => {
  const app = await App.create();
  const web = deployment(app.space, "web", 2);
  const { replicas, ...template } = deployment(app.space, "daemon", 0).spec;
  const daemon = {
    ...web,
    kind: "DaemonSet",
    metadata: { namespace: app.space, name: "daemon" },
    spec: template,
  };
  const linux = {
    matchExpressions: [{ key: "kubernetes.io/os", operator: "In", values: ["linux"] }],
  };
  const affinity = {
    nodeAffinity: {
      requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: [linux] },
    },
  };
  const rule = podRule(
    { name: "all", namespace: app.space },
    {},
    { affinity, tolerations: [DEDICATED] },
  );
  await app.deliver([web, daemon, rule], { subscribers: [on(2)] });
  await app.ready();

  const all = await podsIn(2, app.space);
  for (const { spec } of all) expect(spec.tolerations).toContainEqual(DEDICATED);
  const daemons = all.filter(({ metadata }) => metadata.labels.app === "daemon");
  expect(daemons).toHaveLength((await inventoryOn(2)).nodes.length);
  for (const { spec } of daemons) {
    const matchFields = [{ key: "metadata.name", operator: "In", values: [spec.nodeName] }];
    expect(spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution).toEqual({
      nodeSelectorTerms: [{ ...linux, matchFields }],
    });
    expect(spec.tolerations.map(({ key }) => key)).toContain("node.kubernetes.io/unschedulable");
  }
});

test("pods are created while Berth is down, and rules return with it, hub or no hub", async () => {
  const [space, asking] = [await labelled({}), await labelled({ "kube-valet.io/enabled": "" })];
  const labels = { test: space };
  await enforce(1, podRule({ name: space }, labels, { nodeSelector: { by: "rule" } }));
  await controllers.stop();
  expect(await configurationOn(1)).toBeDefined();
  expect(
    (
      await clientOf(1).create(pods, {
        ...podIn(space, labels),
        metadata: { namespace: space, name: "meanwhile", labels },
      })
    ).spec.nodeSelector,
  ).toBeUndefined();

  const hub = await proxyHub();
  await controllers.start({ hub: hub.access, rulesOptIn: true, heartbeatMs: 1000 });
  await expect.poll(() => selectorOf(podIn(asking, labels))).toEqual({ by: "rule" });
  expect(await selectorOf(podIn(space, labels))).toBeUndefined();

  await hub.close();
  await expect.poll(() => controllers.view.fresh).toBe(false);
  const later = podRule({ name: "later", namespace: asking }, labels, {
    nodeSelector: { by: "later" },
  });
  await writeRules(1, later);
  await expect.poll(() => selectorOf(podIn(asking, labels))).toEqual({ by: "later" });
});

test("the server renews its certificate without a gap, and tells strangers nothing", async () => {
  await controllers.start({ webhook: { certificateMs: 6000 } });
  const space = await labelled({});
  await enforce(
    1,
    podRule({ name: "all", namespace: space }, {}, { nodeSelector: { by: "rule" } }),
  );
  await expect.poll(() => selectorOf(podIn(space))).toEqual({ by: "rule" });
  const { url, caBundle } = (await configurationOn(1)).webhooks[0].clientConfig;
  const ca = atob(caBundle);
  const serial = async () => {
    const socket = connect({ host: "127.0.0.1", port: Number(new URL(url).port), ca });
    await once(socket, "secureConnect");
    const { serialNumber } = socket.getPeerCertificate();
    socket.destroy();
    return serialNumber;
  };
  const first = await serial();
  await expect.poll(serial).not.toBe(first);
  expect(await selectorOf(podIn(space))).toEqual({ by: "rule" });

  const dispatcher = new Agent({ connect: { ca } });
  const review = JSON.stringify({ request: { uid: "1", namespace: space, object: podIn(space) } });
  const post = async (to: string, body: string) => {
    const answer = await request(to, { method: "POST", body, dispatcher });
    return [answer.statusCode, await answer.body.text()];
  };
  expect(await post(url, review)).toEqual([200, expect.stringContaining("JSONPatch")]);
  expect(await post(`${new URL(url).origin}/${"0".repeat(32)}/rules`, review)).toEqual([404, ""]);
  expect(await post(url, "{")).toEqual([400, ""]);
  // The connection may close before the whole body has been sent.
  expect(await post(url, review + " ".repeat(5 * 2 ** 20)).catch(() => [413, ""])).toEqual([
    413,
    "",
  ]);
  await dispatcher.close();
});
