import { expect, test } from "vitest";
import { holdsPath } from "./managed-fields";
import { ignoredIn, leavingAlone, UPDATE } from "./strategy";

const pod = (...containers: object[]) => ({
  apiVersion: "v1",
  kind: "Pod",
  metadata: { name: "p" },
  spec: { containers },
});
const wanted = pod({ name: "web", image: "web:2", args: ["new"] });
const ignoring = (...jsonPaths: string[]) =>
  ignoredIn(
    wanted,
    { ...UPDATE, ignored: [{ condition: "OnSpokePresent", jsonPaths }] },
    "OnSpokePresent",
  );

test("an ignored field takes the value of the live item of the same name", () => {
  const live = pod({ name: "sidecar", image: "proxy" }, { name: "web", image: "web:1" });
  expect(leavingAlone(wanted, ignoring(".spec.containers[0].image", "..args"), live)).toEqual(
    pod({ name: "web", image: "web:1" }),
  );
});

test("it is left out only where another manager holds that very field", () => {
  const live = pod({ name: "web", image: "web:1", args: ["old"] });
  const theirs = {
    "f:spec": { "f:containers": { 'k:{"name":"web"}': { "f:image": {}, "f:args": {} } } },
  };
  const paths = ignoring("..image", "..args[0]");
  expect(leavingAlone(wanted, paths, live, (path) => holdsPath(theirs, live, path))).toEqual(
    pod({ name: "web", args: ["old"] }),
  );
});

test("what names the object cannot be ignored", () => {
  expect(ignoring(".", ".kind", ".metadata", ".metadata.name")).toEqual([]);
});
