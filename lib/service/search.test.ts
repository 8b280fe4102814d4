import { expect, test } from "vitest";
import { cluster, manifest, MemoryHub } from "@/test/support/memory-hub";
import { configMap } from "@/test/support/objects";
import { inventory, node } from "@/test/support/placing";
import { search } from "./search";

const hub = new MemoryHub(
  ...Array.from({ length: 30 }, (_, at) => cluster(`a-web-${at}`, { env: at ? "prod" : "test" })),
  inventory("a-web-0", [node("web-pool-1", {})]),
  manifest(configMap("shop", "web")),
);
const found = (q: string) =>
  search(hub.context, { q }).groups.map(({ type, hits }) => [
    type,
    hits.items[0].object.name,
    hits.items.length,
    hits.total,
  ]);

test("a whole name comes before the start of one, and that before a part, five of each kind", () => {
  expect(found("WEB")).toEqual([
    ["feeds", "web", 1, 1],
    ["nodes", "web-pool-1", 1, 1],
    ["clusters", "a-web-0", 5, 30],
  ]);
});

test("a kind or a selector narrows the search, and a bad selector is refused", () => {
  expect(found("configmap web")).toEqual([["feeds", "web", 1, 1]]);
  expect(found("env=test")).toEqual([["clusters", "a-web-0", 1, 1]]);
  expect(() => found("env in (")).toThrow("Close the list");
});
