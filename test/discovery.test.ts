import { expect, onTestFinished, test } from "vitest";
import { Discovery } from "@/lib/kube/discovery";
import { connect } from "@/lib/sandbox/access";
import { fleet } from "./support/fleet";
import { startProxy } from "./support/proxy";

async function discover() {
  const proxy = await startProxy(fleet.access.members[0]);
  const client = connect(proxy.access);
  onTestFinished(() => client.close().then(proxy.close));
  return { proxy, discovery: new Discovery(client) };
}

const deployment = { apiVersion: "apps/v1", kind: "Deployment" };

test("many lookups at once share one request", async () => {
  const { proxy, discovery } = await discover();
  const found = await Promise.all(Array.from({ length: 50 }, () => discovery.find(deployment)));
  expect(found).toEqual(Array(50).fill({ ...deployment, plural: "deployments", namespaced: true }));
  expect(proxy.requests).toHaveLength(1);
});

test("a lookup that fails is an error and is tried afresh; a kind that is not served is none", async () => {
  const { proxy, discovery } = await discover();
  proxy.fail(() => 503);
  await expect(discovery.find(deployment)).rejects.toMatchObject({ status: 503 });
  proxy.heal();
  expect(await discovery.find(deployment)).toBeDefined();
  expect(await discovery.find({ apiVersion: "example.com/v1", kind: "Widget" })).toBeUndefined();
});
