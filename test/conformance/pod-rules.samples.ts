import { afterEach, expect, test } from "vitest";
import { parse } from "yaml";
import { readInput } from "@/lib/model/input";
import { nodeKindOf } from "@/lib/model/resources";
import { clientOf } from "../support/clusters";
import { useControllers } from "../support/controllers";
import { podIn } from "../support/objects";
import { admitted, enforce, inventoryOn, removeRules } from "../support/pod-rules";
import { filesIn } from "./outside";

useControllers();
afterEach(removeRules);

const files = filesIn("samples/kube-valet").filter(({ name }) =>
  name.includes("podassignmentrules/"),
);

/** By file: the field that is misspelt, or out of place. */
const MISTAKES = {
  "clusterpodassignmentrules/affinity.yaml": "labelSelector.topologyKey",
  "podassignmentrules/affinity.yaml": "labelSelector.topologyKey",
  "podassignmentrules/simple.yaml": "scheduling.NodeSelector",
};

test("the samples hold rules", () => expect(files.length).toBeGreaterThan(3));

test.each(files.filter(({ name }) => !MISTAKES[name]))(
  "$name sets its fields on the pods that it targets",
  async (file) => {
    const [{ object: rule }] = readInput([file], "default");
    await enforce(1, rule);
    const { mergeStrategy, tolerations = [], ...fields } = rule.spec.scheduling;
    const { spec } = await admitted(1, podIn("default", rule.spec.targetLabels));
    expect(spec).toMatchObject({ ...fields, tolerations: expect.arrayContaining(tolerations) });

    const other = await admitted(1, podIn("default", { other: "pod" }));
    expect(other.metadata.annotations).toBeUndefined();
    await removeRules();
    await expect.poll(async () => (await inventoryOn(1)).rules).toBeUndefined();
  },
);

test.each(files.filter(({ name }) => MISTAKES[name]))(
  "$name is refused, by Berth and by a member, with the field named",
  async (file) => {
    const field = MISTAKES[file.name];
    expect(() => readInput([file], "default")).toThrow(`Unknown field "${field.split(".")[1]}"`);
    const rule = parse(file.text);
    await expect(
      clientOf(1).create(nodeKindOf(rule), rule, { strict: true, dryRun: true }),
    ).rejects.toThrow(field);
  },
);
