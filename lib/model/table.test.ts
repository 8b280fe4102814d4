import fc from "fast-check";
import { expect, test } from "vitest";
import type { KubeObject } from "./object";
import { Overlay, Store, type Table } from "./table";

type Row = KubeObject & { tags: string[] };

const NAMES = ["a", "b", "c", "d"];
const TAGS = ["x", "y", "z"];
const indexes = { tag: (row: Row) => row.tags };

/** Without tags, a write is a deletion. */
const writes = fc.array(
  fc.tuple(fc.constantFrom(...NAMES), fc.option(fc.array(fc.constantFrom(...TAGS)))),
);

function play(
  table: Store<Row, "tag"> | Overlay<Row, "tag">,
  model: Map<string, Row>,
  steps: [string, string[] | null][],
) {
  for (const [name, tags] of steps) {
    if (tags) {
      const row = { apiVersion: "v1", kind: "Row", metadata: { name }, tags };
      table.put(row);
      model.set(name, row);
    } else {
      table.drop(name);
      model.delete(name);
    }
  }
  return model;
}

function expectToHold(table: Table<Row, "tag">, model: Map<string, Row>) {
  const sorted = (rows: Row[]) =>
    rows.sort((a, b) => a.metadata.name.localeCompare(b.metadata.name));
  const rows = sorted([...model.values()]);
  expect(sorted(table.all())).toEqual(rows);
  for (const name of NAMES) expect(table.get(name)).toBe(model.get(name));
  for (const tag of TAGS)
    expect(sorted(table.by("tag", tag))).toEqual(rows.filter(({ tags }) => tags.includes(tag)));
}

test("a store and an overlay each answer as a scan would, and the overlay leaves the store alone", () => {
  fc.assert(
    fc.property(writes, writes, (stored, drafted) => {
      const store = new Store(indexes);
      const model = play(store, new Map(), stored);
      const overlay = new Overlay(store, indexes);
      expectToHold(overlay, play(overlay, new Map(model), drafted));
      expectToHold(store, model);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("an index that is added late covers what is there already", () => {
  const store = new Store(indexes);
  play(store, new Map(), [["a", ["x", "y"]]]);
  expect(store.index(({ tags }) => [tags.join("")])("xy")).toEqual(store.all());
});
