import { afterAll, beforeAll, expect, test } from "vitest";
import { nodes } from "@/lib/model/core-resources";
import { readInput } from "@/lib/model/input";
import { clientOf } from "../support/clusters";
import { useControllers } from "../support/controllers";
import { marksOn, putGroup } from "../support/node-groups";
import { filesIn } from "./outside";

useControllers();

const WORKER = { "node-role.kubernetes.io/worker": "" };
const LABELS = [
  WORKER,
  WORKER,
  { ...WORKER, allocatable: "true", disk: "ssd" },
  { ...WORKER, disk: "ssd" },
];

/** On four workers, of which the third alone is both allocatable and has an SSD. */
const EXPECTED = {
  "default.yaml": ["true", "true", "true", "true"],
  "packleft.yaml": [
    "default Avoid PreferNoSchedule",
    "default Deny NoSchedule",
    "default Deny NoSchedule",
    "default Use",
  ],
  "percent.yaml": ["true", "true", "", ""],
  "preference.yaml": [
    "jobs PreferNoSchedule",
    "services PreferNoSchedule",
    "workers PreferNoSchedule",
    "none",
  ],
  "priority.yaml": ["true NoSchedule", "true NoSchedule", "", ""],
  "simple.yaml": ["true", "", "", ""],
  "targeted.yaml": ["", "", "assignment1", ""],
};

async function label(valueOf: (value: string) => string | null) {
  const { items } = await clientOf(1).list(nodes);
  for (const [index, { metadata }] of items.entries()) {
    const labels = Object.fromEntries(
      Object.entries(LABELS[index]).map(([key, value]) => [key, valueOf(value)]),
    );
    await clientOf(1).mergePatch(nodes, metadata, { metadata: { labels } });
  }
}
beforeAll(() => label((value) => value));
afterAll(() => label(() => null));

test.each(filesIn("samples/kube-valet/nodeassignmentgroups"))(
  "$name labels and taints as it says",
  async (file) => {
    const [{ object }] = readInput([file], "default");
    await putGroup(object);
    // Which node is the fullest depends on what else runs.
    const inOrder = (marks: string[]) => (file.name === "packleft.yaml" ? marks.sort() : marks);
    await expect
      .poll(async () => inOrder(await marksOn(object.metadata.name)))
      .toEqual(EXPECTED[file.name]);
  },
);
