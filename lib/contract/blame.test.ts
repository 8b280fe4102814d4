import { expect, test } from "vitest";
import { blameLines, changedFields } from "./blame";
import type { Blame, Source } from "./provenance";

const feed = { type: "Feed" } as const;
const patch: Source = {
  type: "Override",
  override: { kind: "Globalization", name: "tune" },
  revision: "tune-1",
  sequence: 1,
  priority: 500,
  patch: "1",
};

function span(path, first, source?, more = {}) {
  return { path, first, last: first, source, replaced: [], removed: [], ...more };
}

const blame: Blame = {
  feed: { apiVersion: "v1", kind: "Example", name: "web" },
  cluster: { namespace: "oslo", name: "oslo" },
  yaml: `env:
  - name: A
    value: b
  - name: NEW
    value: "1"
resources:
  limits:
    a/b: 2
`,
  spans: [
    span("/env", 1, undefined, { removed: [{ path: "/env/2", source: patch, replaced: [] }] }),
    span("/env/0", 2),
    span("/env/0/value", 3, patch, { replaced: [{ source: feed, value: "a" }] }),
    span("/env/1", 4, patch),
    span("/env/1/name", 4, patch),
    span("/env/1/value", 5, patch),
    span("/resources", 6, patch),
    span("/resources/limits", 7, patch),
    span("/resources/limits/a~1b", 8, patch, { replaced: [{ source: feed, value: "1" }] }),
  ],
};

test("a mixed list item leaves its first line to the feed, and a mixed key has no source", () => {
  const sources = blameLines(blame).map(({ source }) => source);
  expect(sources.slice(0, 4)).toEqual([undefined, feed, patch, patch]);
});

test("an added item is one field, and a container of a replaced value is none", () => {
  expect(
    changedFields(blame).map(({ path, value, first, last }) => [path, value, first, last]),
  ).toEqual([
    ["/env/2", undefined, 1, 1],
    ["/env/0/value", "b", 3, 3],
    ["/env/1", 'name: NEW\nvalue: "1"', 4, 5],
    ["/resources/limits/a~1b", "2", 8, 8],
  ]);
});
