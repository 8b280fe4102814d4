import { expect, test } from "vitest";
import { readPart } from "@/lib/model/description";
import { descriptions } from "@/lib/model/resources";
import { App, configMapsOn, live, store } from "./support/app";
import { on, proxyHub } from "./support/clusters";
import { useControllers } from "./support/controllers";
import { configMap, namespace } from "./support/objects";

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
