import { expect, test } from "vitest";
import { deliveriesOf } from "@/lib/model/description";
import { feedOf } from "@/lib/model/feed";
import { cluster, manifest, MemoryHub } from "@/test/support/memory-hub";
import { configMap } from "@/test/support/objects";
import { baseFor, descriptionsFor } from "./descriptions";

/** The Descriptions of an app with so many objects, each of which names so many overrides. */
function describeApp(count: number, overrides = 0) {
  const feeds = Array.from({ length: count }, (_, index) => configMap("shop", `c${index}`));
  const hub = new MemoryHub(cluster("a"), ...feeds.map(manifest));
  hub.subscribe({ feeds: feeds.map(feedOf), subscribers: [{ clusterAffinity: {} }] });
  const { subscription, targets } = hub.plan();
  const objects = targets[0].objects!.map((object) => ({
    ...object,
    sources: { ...object.sources, overrides: Array<string>(overrides).fill("x".repeat(50)) },
  }));
  const base = baseFor(subscription, targets[0].cluster);
  return descriptionsFor(subscription, targets[0].cluster, base, { revision: 1, objects });
}

test.each([
  [0, 1],
  [100, 1],
  [101, 2],
])("%i objects take %i Descriptions, and read back whole", (count, parts) => {
  const descriptions = describeApp(count);
  const [delivery] = deliveriesOf(descriptions.toReversed());
  expect(descriptions).toHaveLength(parts);
  expect(delivery.whole).toBe(true);
  expect(delivery.objects.size).toBe(count);
});

test("a delivery is not whole while a part is missing, or is of other content", () => {
  const [first] = describeApp(101);
  expect(deliveriesOf([first])[0].whole).toBe(false);
  expect(deliveriesOf([first, describeApp(102)[1]])[0].whole).toBe(false);
});

test("nor is it whole while its parts are of different splits of the same objects", () => {
  const [before, after] = [describeApp(120), describeApp(120, 30)];
  expect([before.length, after.length]).toEqual([2, 2]);
  const [mixed] = deliveriesOf([after[0], before[1]]);
  expect(mixed.objects.size).toBeLessThan(120);
  expect(mixed.whole).toBe(false);
});
