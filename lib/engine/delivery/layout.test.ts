import { expect, test } from "vitest";
import { readPart } from "@/lib/model/description";
import { canonicalJson } from "@/lib/model/digest";
import { ANNOTATION } from "@/lib/model/labels";
import { RolloutHub } from "@/test/support/rollout-hub";
import { bareDescriptionsFor } from "./descriptions";

function laidOut() {
  const hub = new RolloutHub({ a: "x", b: "x", c: "x" });
  hub.override("v2", "c");
  const { targets } = hub.plan();
  const descriptions = targets.flatMap(({ cluster, objects }) =>
    bareDescriptionsFor("default/app", cluster, { revision: 2, objects: objects! }),
  );
  return { targets, descriptions };
}

test("clusters with the same objects share one list, and each Description names its own cluster", () => {
  const { targets, descriptions } = laidOut();
  expect(targets.map(({ objects }) => objects === targets[0].objects)).toEqual([true, true, false]);
  expect(descriptions.map((each) => readPart(each)!.cluster)).toEqual(["a/a", "b/b", "c/c"]);
});

test("the record of sources is canonical JSON, so that an upgrade rewrites no Description", () => {
  const { targets, descriptions } = laidOut();
  const removal = { revision: 2, objects: [], removing: true } as const;
  descriptions.push(...bareDescriptionsFor("default/app", targets[0].cluster, removal));
  for (const { metadata } of descriptions) {
    const text = metadata.annotations![ANNOTATION.sources];
    expect(text).toBe(canonicalJson(JSON.parse(text)));
  }
});
