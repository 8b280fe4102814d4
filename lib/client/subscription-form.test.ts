import { expect, test } from "vitest";
import { readInput } from "@/lib/model/input";
import { editYaml } from "@/lib/model/yaml-edit";
import {
  blankSubscription,
  DYNAMIC_PATH,
  otherFields,
  readForm,
  strategyIn,
  textToPlace,
  TOLERATIONS_PATH,
  toStrategy,
  toTolerate,
} from "./subscription-form";

const BLANK = blankSubscription("shop");
const formOf = (text: string) => readForm(text).form!;
const switched = (text: string, strategy: "Replication" | "Static" | "Dynamic") =>
  editYaml(text, toStrategy(formOf(text), strategy));

test.each(["Replication", "Static", "Dynamic"] as const)(
  "a blank form under %s is placed before it has a name",
  (strategy) => {
    const text = textToPlace(switched(BLANK, strategy))!;
    expect(strategyIn(formOf(text))).toBe(strategy);
    expect(readInput([{ name: "form", text }], "default")).toHaveLength(1);
  },
);

test("trying another strategy loses nothing, and leaves nothing behind", () => {
  expect(switched(switched(BLANK, "Static"), "Replication")).toBe(BLANK);
  const preferred = [{ weight: 1, preference: {} }];
  const dynamic = editYaml(switched(BLANK, "Dynamic"), [
    [[...DYNAMIC_PATH, "preferredClusters"], preferred],
    [["spec", "priority"], 3],
    [["spec", "schedulerName"], "default"],
  ]);
  expect(switched(switched(dynamic, "Replication"), "Dynamic")).toBe(dynamic);
  expect(otherFields(formOf(dynamic))).toEqual(["preferredClusters"]);
});

test("a toleration keeps no value under Exists, and no seconds without NoExecute", () => {
  const toleration = { key: "gpu", value: "true", effect: "NoExecute", tolerationSeconds: 60 };
  const text = editYaml(BLANK, [[[...TOLERATIONS_PATH, 0], toleration]]);
  const after = (...edit: Parameters<typeof toTolerate>) =>
    readInput(
      [{ name: "form", text: textToPlace(editYaml(text, toTolerate(...edit)))! }],
      "default",
    )[0].object.spec.clusterTolerations;
  expect(after(0, "value", "no")).toEqual([{ ...toleration, value: "no" }]);
  expect(after(0, "operator", "Exists")).toEqual([
    { key: "gpu", operator: "Exists", effect: "NoExecute", tolerationSeconds: 60 },
  ]);
  expect(after(0, "effect", "")).toEqual([{ key: "gpu", value: "true" }]);
});

test.each([
  ["", /^The text/],
  [`${BLANK}\tx: 1`, /^Line 11/],
  [`${BLANK}---\n${BLANK}`, /Only one document/],
  [BLANK.replace("feeds: []", "feeds: 3"), /^spec\.feeds/],
  [BLANK.replace("Subscription", "Secret"), /^kind/],
  [`${BLANK.replace("[]", "&none []")}  clusterTolerations: *none\n`, /aliases/],
])("the form says why it cannot edit a text (%#)", (text, why) => {
  expect(readForm(text).obstacle).toMatch(why);
});
