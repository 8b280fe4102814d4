import { expect, test } from "vitest";
import { feedOf } from "@/lib/model/feed";
import { UNREACHABLE } from "@/lib/model/maintenance";
import { parseMarks } from "@/lib/model/marks";
import { cluster } from "@/test/support/memory-hub";
import { writeToMark } from "./mark-writes";

const gpu = { key: "gpu", effect: "NoExecute", timeAdded: "2026-01-01T00:00:00Z" } as const;
const stored = cluster("eu", { env: "test", old: "x", kept: "y" }, [gpu, UNREACHABLE]);
const mark = (text: string) => writeToMark(feedOf(stored), stored, parseMarks(text).edits);

test("only the labels and taints that are named change", () => {
  const { action, after } = mark("env=prod old- gpu:NoExecute- gpu=a:NoSchedule");
  expect(action).toBe("Update");
  expect(after.metadata.labels).toEqual({ env: "prod", kept: "y" });
  expect(after.spec).toEqual({
    ...stored.spec,
    taints: [UNREACHABLE, { key: "gpu", value: "a", effect: "NoSchedule" }],
  });
});

test.each([
  "env=test gpu:NoExecute",
  "absent- gpu:NoSchedule-",
  `${UNREACHABLE.key}:${UNREACHABLE.effect}-`,
])("%s writes nothing", (text) => expect(mark(text).action).toBe("Unchanged"));
