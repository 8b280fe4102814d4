import { expect, test } from "vitest";
import { LABEL } from "./labels";
import { parseMarks } from "./marks";

test("labels and taints are set and removed in kubectl's words", () => {
  expect(parseMarks("env=prod, old-one- gpu=a:NoSchedule gpu:NoExecute x=y:NoSchedule-")).toEqual({
    edits: [
      { key: "env", value: "prod" },
      { key: "old-one" },
      { key: "gpu", value: "a", effect: "NoSchedule" },
      { key: "gpu", value: "", effect: "NoExecute" },
      { key: "x", effect: "NoSchedule" },
    ],
  });
});

test.each([
  [" ", "Name a label"],
  ["env", "“env=value”"],
  ["env=prod-", "not a valid label value"],
  ["=prod", "not a valid key"],
  ["gpu:Never", "not an effect"],
  ["env=a env-", "named twice"],
  [`${LABEL.clusterId}-`, "itself"],
])("%j is refused", (text, message) => {
  expect(parseMarks(text).mistake).toContain(message);
});
