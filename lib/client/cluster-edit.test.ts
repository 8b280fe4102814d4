import { expect, test } from "vitest";
import { LABEL } from "@/lib/model/labels";
import { toYaml } from "@/lib/model/yaml-write";
import { editedText, mistakeIn, rebased, startEdit } from "./cluster-edit";

const OLD_TAINT = { key: "gpu", effect: "NoExecute", timeAdded: "2025-01-01T00:00:00Z" };

function cluster(labels: object, taints?: object[]) {
  return {
    kind: "ManagedCluster",
    metadata: {
      name: "oslo",
      annotations: { note: "yes" },
      labels: { [LABEL.clusterName]: "oslo", ...labels },
    },
    spec: { clusterId: "1", taints },
  };
}

test("an edit keeps everything that it does not touch, and ignores blank rows", () => {
  const edit = startEdit(toYaml(cluster({ env: "prod" }, [OLD_TAINT])));
  edit.marks.push({ key: "tier", value: "1" }, { key: "", effect: "NoSchedule" });
  expect(JSON.parse(editedText(edit))).toEqual(cluster({ env: "prod", tier: "1" }, [OLD_TAINT]));
});

test("a rebase keeps both sides' changes, and the editor's where they meet", () => {
  const base = toYaml(cluster({ a: "1", b: "1", c: "1", d: "1" }));
  const marks = startEdit(toYaml(cluster({ a: "mine", c: "1", d: "1" }))).marks;
  const theirs = toYaml(cluster({ a: "theirs", b: "1", c: "theirs" }, [OLD_TAINT]));
  expect(JSON.parse(editedText(rebased({ base, marks }, theirs)))).toEqual(
    cluster({ a: "mine", c: "theirs" }, [OLD_TAINT]),
  );
});

test.each([
  [{ key: "a b" }, /^This is not a valid key/],
  [{ key: "a", value: "-" }, /^This is not a valid label value/],
  [{ key: "env", value: "test" }, /already/],
  [{ key: LABEL.clusterName, value: "lima" }, /itself/],
])("%j is a mistake", (mark, message) => {
  expect(mistakeIn(mark, [{ key: "env", value: "prod" }, mark])).toMatch(message);
});
