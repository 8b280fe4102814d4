import { expect, test } from "vitest";
import { listClusters } from "@/lib/contract/clusters";
import { filtersOf, mistakenFilters, strayParams } from "./url-query";

const { input } = listClusters;
const mistakesIn = (query: string) => {
  const search = new URLSearchParams(query);
  return [...mistakenFilters(input, search), ...strayParams(search, filtersOf(input), ["bulk"])];
};

test.each([
  ["health=Faild", "health", /takes .*Failed/],
  ["health=", "health", /takes .*Failed/],
  ["health=Failed&health=Ready", "health", /once/],
  ["colour=lod&shade=Load90", "colour", /takes .*load/],
  [`q=${"a".repeat(501)}`, "q", /500/],
  ["helth=Failed", "helth", /filtered by .*health/],
  ["selector=env%3Dprod", "selector", /filtered by q/],
])("a filter that would be ignored is refused (%#)", (query, name, why) => {
  expect(mistakesIn(query)).toMatchObject([{ name, why: expect.stringMatching(why) }]);
});

test("good filters pass, and so does whatever only arranges the rows", () => {
  expect(mistakesIn("health=Failed&q=&sort=gone&page=x&bulk=pause&replicas.q=eu")).toEqual([]);
});
