import { describe, expect, test } from "vitest";
import { readInput } from "./input";
import { checkWork } from "./work-check";
import { toYaml } from "./yaml-write";

const object = (name, more = {}) => ({
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: { namespace: "shop", name },
  ...more,
});
const workOf = (manifests, spec = {}, name = "shop") => ({
  apiVersion: "work.open-cluster-management.io/v1",
  kind: "ManifestWork",
  metadata: { namespace: "member-1", name },
  spec: { workload: { manifests }, ...spec },
});
const read = (work) => readInput([{ name: "work.yaml", text: toYaml(work) }], "default");
const role = (apiVersion, name) => ({ apiVersion, kind: "ClusterRole", metadata: { name } });
const RBAC = "rbac.authorization.k8s.io";

describe("a work is refused, with file and line, for", () => {
  test.each([
    ["a manifest without a kind", [{ apiVersion: "v1" }], /kind is required/],
    ["a manifest without a name", [object(undefined)], /metadata.name is required/],
    [
      "generateName",
      [object("a", { metadata: { name: "a", generateName: "a-" } })],
      /generateName/,
    ],
    ["a name that leaves its path", [role(`${RBAC}/v1`, "../x")], /no \/ or %/],
    ["a namespace that does", [object("a", { metadata: { name: "a", namespace: ".." } })], /valid/],
    ["two versions of one object", [role(`${RBAC}/v1`, "a"), role(`${RBAC}/v2`, "a")], /repeats/],
    ["too many bytes", [object("a", { data: { a: "é".repeat(256_000) } })], /limit of 512,000/],
    ["a List", [{ apiVersion: "v1", kind: "List", items: [] }], /cannot be List/],
  ])("%s", (_, manifests, cause) => {
    expect(checkWork(workOf(manifests))).toHaveLength(1);
    expect(() => read(workOf(manifests))).toThrow(cause);
    expect(() => read(workOf(manifests))).toThrow(/^work.yaml:\d+:\d+: spec.workload.manifests/);
  });

  test("a name too long for its inventory", () => {
    expect(checkWork(workOf([object("a")], {}, "a".repeat(188)))).toEqual([]);
    expect(() => read(workOf([object("a")], {}, "a".repeat(189)))).toThrow(/over 188 characters/);
  });

  test("Secret data that is not base64, which is not quoted", () => {
    const [issue] = checkWork(workOf([object("a", { kind: "Secret", data: { pin: "hunter2!" } })]));
    expect(issue.path).toEqual(["spec", "workload", "manifests", 0, "data", "pin"]);
    expect(issue.message).not.toContain("hunter2");
  });

  const config = (more) => ({
    manifestConfigs: [{ resourceIdentifier: { resource: "configmaps", name: "a" }, ...more }],
  });
  const ignoring = (...ignoreFields) =>
    config({ updateStrategy: { type: "ServerSideApply", serverSideApply: { ignoreFields } } });
  test.each([
    ["executor", { executor: { subject: { type: "ServiceAccount" } } }],
    ["ttlSecondsAfterFinished", { deleteOption: { ttlSecondsAfterFinished: 0 } }],
    ["conditionRules", config({ conditionRules: [{ condition: "Complete" }] })],
    ["jqPathExpressions", ignoring({ jqPathExpressions: [".spec"] })],
  ])("%s, by name", (field, spec) => {
    expect(() => read(workOf([object("a")], spec))).toThrow(
      new RegExp(`^work.yaml:\\d+:\\d+: .*${field} is not supported by Berth`),
    );
  });

  const feedback = (path) =>
    config({ feedbackRules: [{ type: "JSONPaths", jsonPaths: [{ name: "a", path }] }] });
  test.each([
    [
      "an ignored path with a mistake",
      ignoring({ jsonPaths: [".spec["] }),
      /jsonPaths\[0\] is not valid/,
    ],
    ["a pointer without its slash", ignoring({ jsonPointers: ["spec"] }), /starts with \//],
    ["one condition twice", ignoring({}, { condition: "OnSpokePresent" }), /repeats the condition/],
    ["a feedback path with a mistake", feedback(".status[?("), /path is not valid/],
  ])("%s", (_, spec, cause) => {
    expect(() => read(workOf([object("a")], spec))).toThrow(cause);
  });
});

test("an exported object is a good manifest, and is read without what its cluster added", () => {
  const metadata = { namespace: "shop", name: "a", uid: "1", creationTimestamp: null };
  const work = workOf([object("a", { metadata })]);
  expect(checkWork(work)).toEqual([]);
  expect(read(work)[0].object.spec.workload.manifests).toEqual([object("a")]);
});

test("a mask may be in a file, but is never delivered", () => {
  const work = workOf([object("a", { kind: "Secret", stringData: { pin: "(hidden)" } })]);
  expect(read(work)).toHaveLength(1);
  expect(checkWork(work)[0].message).toContain("stringData.pin is a placeholder");
});
