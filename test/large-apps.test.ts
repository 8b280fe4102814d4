import { expect, test } from "vitest";
import { readPart } from "@/lib/model/description";
import { descriptions } from "@/lib/model/resources";
import { App, configMapsOn, live, store } from "./support/app";
import { on, proxyHub } from "./support/clusters";
import { useControllers } from "./support/controllers";
import { configMap, namespace, widget, widgetDefinition } from "./support/objects";
import { field, meddle } from "./support/work";

const controllers = useControllers();

/** Two of these fill a Description. */
const heavy = (space: string, name: string) =>
  configMap(space, name, { bulk: "x".repeat(200_000) });

async function partsOf(app: App) {
  const parts = (await app.generated(descriptions, 1)).map((each) => readPart(each)!);
  return parts.map(({ objects }) =>
    objects
      .slice(-2)
      .map(({ feed }) => feed.name)
      .join(""),
  );
}

test("objects keep their UIDs as they move between the Descriptions of a large app", async () => {
  const app = await App.create();
  const [a, b, c, d, e] = [..."abcde"].map((name) => heavy(app.space, name));
  await app.deliver([a, b, c, d, e], { subscribers: [on(1)] });
  await app.ready();
  expect(await partsOf(app)).toEqual(["ab", "cd", "e"]);
  const uids = await configMapsOn(1, app.space);

  await app.deliver([e, a, d, b, c]);
  await app.ready();
  expect(await partsOf(app)).toEqual(["ea", "db", "c"]);
  expect(await configMapsOn(1, app.space)).toEqual(uids);

  await app.deliver([c, e]);
  await app.ready();
  expect(await partsOf(app)).toEqual(["ce"]);
  expect(await configMapsOn(1, app.space)).toEqual({ c: uids.c, e: uids.e });

  await app.deliver([a, b, c]);
  await app.ready();
  await app.remove();
  expect(await configMapsOn(1, app.space)).toEqual({});
  expect(await app.generated(descriptions)).toEqual([]);
});

test("a change that has reached only some Descriptions loses no object", async () => {
  const app = await App.create();
  const [a, b, c, d] = [..."abcd"].map((name) => heavy(app.space, name));
  await app.deliver([a, b, c, d], { subscribers: [on(1)] });
  await app.ready();
  const uids = await configMapsOn(1, app.space);

  const hub = await proxyHub();
  hub.fail(({ method, path }) =>
    method === "PUT" && path.endsWith("-generic-2") ? 500 : undefined,
  );
  await controllers.start({ hub: hub.access });
  await app.subscribe([namespace(app.space), a, c, b, d]);
  await app.until({ reason: "HubRefused" });
  expect(await partsOf(app)).toEqual(["ac", "cd"]);

  await controllers.start();
  await app.ready();
  expect(await configMapsOn(1, app.space)).toEqual(uids);
});

test("an object close to the limit of 1 MiB is delivered and updated", async () => {
  const app = await App.create();
  const filled = (letter: string) =>
    configMap(app.space, "big", { bulk: letter.repeat(1_040_000) });
  await app.deliver([filled("a")], { subscribers: [on(1)] });
  await app.ready();
  await store(filled("b"));
  await app.ready({ revision: 2 });
  expect(await live(1, filled("b"))).toMatchObject({ data: filled("b").data });
});

test("a CRD of 1 MB is created with its objects, updated and repaired, and no annotation holds a copy", async () => {
  const app = await App.create();
  const definition = (letter: string) => {
    const crd = widgetDefinition(app.space, { "berth.dev/prune": "true" });
    const field = { type: "string", description: letter.repeat(4950) };
    const properties = Object.fromEntries(Array.from({ length: 200 }, (_, n) => [`f${n}`, field]));
    Object.assign(crd.spec.versions[0].schema.openAPIV3Schema, { properties });
    return crd;
  };
  expect(JSON.stringify(definition("a")).length).toBeGreaterThan(990_000);
  await app.deliver([widget(app.space, "one"), definition("a")], { subscribers: [on(1)] });
  await app.ready();
  await store(definition("b"));
  await app.ready({ revision: 2 });
  const stored = (await live(1, definition("b")))!;
  expect(stored.spec).toMatchObject(definition("b").spec);
  expect(JSON.stringify(stored.metadata.annotations).length).toBeLessThan(500);

  await meddle(stored, { spec: { versions: definition("c").spec.versions } });
  await expect
    .poll(async () => JSON.stringify(await field(stored, "spec")).includes("bbbb"))
    .toBe(true);
  expect(await live(1, widget(app.space, "one"))).toBeDefined();
});
