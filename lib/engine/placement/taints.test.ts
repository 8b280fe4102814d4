import { expect, test } from "vitest";
import type { Toleration } from "@/lib/model/kinds/fields";
import { tolerates } from "./taints";

test.each<[Toleration, boolean]>([
  [{ key: "gpu", value: "yes" }, true],
  [{ key: "gpu", operator: "Equal", value: "yes", effect: "NoSchedule" }, true],
  [{ key: "gpu", operator: "Exists", effect: "" }, true],
  [{ operator: "Exists" }, true],
  [{ key: "gpu" }, false],
  [{ key: "cpu", operator: "Exists" }, false],
  [{ operator: "Exists", effect: "NoExecute" }, false],
  [{ value: "yes" }, false],
])("that %j tolerates gpu=yes:NoSchedule is %s", (toleration, verdict) => {
  expect(tolerates(toleration, { key: "gpu", value: "yes", effect: "NoSchedule" })).toBe(verdict);
});
