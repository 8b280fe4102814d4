import { expect, test } from "vitest";
import type { KubeClient } from "@/lib/kube/client";
import { Informer } from "@/lib/kube/informer";
import { configMaps, namespaces } from "@/lib/model/core-resources";
import { createNamespace, fleet } from "./support/fleet";
import { configMap, namespace } from "./support/objects";

const [first, second] = fleet.members;

const contentOf = (cache) =>
  Object.fromEntries(cache.all().map(({ metadata, data }) => [metadata.name, data.from]));

// The members share an etcd, so what was written first to one stands for a snapshot of the other.
test("a cache follows a cluster whose etcd is restored from a snapshot", async () => {
  const space = await createNamespace(first);
  await second.create(namespaces, namespace(space));
  const store = (client: KubeClient, name: string, from: string) =>
    client.create(configMaps, configMap(space, name, { from }));
  for (const name of ["edited", "deleted"]) await store(first, name, "snapshot");
  for (const name of ["edited", "deleted", "created"]) await store(second, name, "later");

  let cluster = second;
  const client = { list: (...args) => cluster.list(...args) } as KubeClient;
  const cache = new Informer(client, configMaps, { namespace: space });
  await cache.load();
  cache.forget(cache.get(`${space}/deleted`));
  expect(contentOf(cache)).toEqual({ edited: "later", created: "later" });

  const told: string[] = [];
  cache.onChange((now, before) => told.push((now ?? before).metadata.name));
  cluster = first;
  await cache.load();
  expect(contentOf(cache)).toEqual({ edited: "snapshot", deleted: "snapshot" });
  expect(told.sort()).toEqual(["created", "deleted", "edited"]);
});

test("a list that was overtaken by writes takes none of them back", async () => {
  const space = await createNamespace(first);
  const store = async (name: string, from: string) =>
    cache.observe(await first.apply(configMaps, configMap(space, name, { from })));
  let meanwhile = async () => {};
  const list = async (...args) => {
    const answer = await first.list(...args);
    await meanwhile();
    return answer;
  };
  const cache = new Informer({ list } as KubeClient, configMaps, { namespace: space });
  await store("edited", "before");
  const deleted = await store("deleted", "before");

  meanwhile = async () => {
    for (const name of ["edited", "created"]) await store(name, "meanwhile");
    await first.delete(configMaps, deleted.metadata);
    cache.forget(deleted);
  };
  await cache.load();
  expect(cache.fresh).toBe(true);
  expect(contentOf(cache)).toEqual({ edited: "meanwhile", created: "meanwhile" });
});
