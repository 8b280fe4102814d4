import { describe, expect, test } from "vitest";
import { helmReleases } from "@/lib/model/resources";
import { previewChange } from "@/lib/service/changes";
import { App, live, store } from "./support/app";
import { change, subscription } from "./support/changes";
import { on } from "./support/clusters";
import { eventually, useHelm } from "./support/helm";
import { configMap, deployment } from "./support/objects";
import { Work } from "./support/work";
import { workOf } from "./support/work-documents";

const bed = useHelm();

/** A deployed chart, and a Subscription whose feed is the chart's ConfigMap with this message. */
async function rivals(message: string) {
  const chart = await bed.deliver();
  await chart.ready();
  const before = await chart.object("ConfigMap", "shop");
  const feed = configMap(chart.space, "shop", { message });
  const app = new App(chart.space, "second");
  await store(feed);
  await app.subscribe([feed], { subscribers: [on(1)] });
  const conflict = {
    health: "Failed",
    message: expect.stringContaining(
      `The Helm release ${chart.space}/shop of Subscription ${chart.key} delivers it too, with different content.`,
    ),
  };
  return { chart, app, feed, before, conflict };
}

describe.concurrent("an object that a chart has", () => {
  test("is not written by a feed or a work with other content, which name the release", async () => {
    const { chart, app, feed, before, conflict } = await rivals("other");
    await app.until(conflict);
    const work = await new Work().deliver([feed]);
    await work.until({ manifests: [{ Applied: "False ApplyConflict", ...conflict }] });
    expect(await live(1, feed)).toEqual(before);
    await chart.ready();
    await work.remove();

    await chart.remove();
    await app.ready();
    expect(await live(1, feed)).toMatchObject({
      metadata: { uid: before.metadata.uid },
      data: { message: "other" },
    });
  });

  test("is named in the preview of a feed or a work", async () => {
    const chart = await bed.deliver();
    await chart.ready();
    await bed.controllers.untilSeen((await chart.generated(helmReleases))[0]);
    const feed = configMap(chart.space, "shop");
    const second = subscription(chart.space, "second", [feed], { subscribers: [on(1)] });
    const warning = `The Helm release ${chart.space}/shop has ConfigMap ${chart.space}/shop on member-1 too.`;
    for (const documents of [[feed, second], [workOf(chart.space, [feed])]])
      expect(JSON.stringify(await previewChange(bed.as(), change(documents)))).toContain(warning);
  });

  test("is shared with an equal feed, until the chart changes it", async () => {
    const { chart, app, conflict } = await rivals("hello");
    await app.ready();
    await chart.setValues({ message: "new" });
    await app.until(conflict);
    await eventually(() => chart.settings(), { message: "new" });
    await chart.ready();
  });

  test("passes to a feed with other content once an upgrade has dropped it", async () => {
    const chart = await bed.deliver({}, { web: 1 });
    await chart.ready();
    const before = await chart.object("Deployment", "web");
    const web = deployment(chart.space, "web", 2);
    await store(web);
    await chart.subscribe([chart.chart, web]);
    await chart.until({ health: "Failed" });
    await chart.setValues({});
    await chart.ready();
    expect(await live(1, web)).toMatchObject({
      metadata: { uid: before.metadata.uid },
      spec: { replicas: 2 },
    });
  });
});
