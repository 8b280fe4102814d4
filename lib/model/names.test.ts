import fc from "fast-check";
import { expect, test } from "vitest";
import * as names from "./names";

const DNS_SUBDOMAIN = /^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$/;

test.each([
  ["Deployment", "shop", "deployments.shop.web"],
  ["Ingress", "shop", "ingresses.shop.web"],
  ["NetworkPolicy", "shop", "networkpolicies.shop.web"],
  ["Gateway", "shop", "gateways.shop.web"],
  ["Endpoints", "shop", "endpoints.shop.web"],
  ["Namespace", undefined, "namespaces.web"],
])("a %s in %s is stored as %s", (kind, namespace, name) => {
  expect(names.manifestNames({ apiVersion: "v1", kind, namespace, name: "web" })[0]).toBe(name);
});

test("whatever an object is called, the names made from it are valid", () => {
  const awkward = fc.string({ unit: fc.constantFrom(..."aZ9-.:ü"), maxLength: 253, size: "max" });
  fc.assert(
    fc.property(fc.oneof(awkward, fc.string()), (name) => {
      const type = { apiVersion: "v1", kind: "ClusterRole" };
      const base = names.baseName(`default/${name}`, "a/a");
      const generated = [
        ...names.manifestNames({ ...type, name }),
        names.descriptionName(base, 12),
        names.snapshotName({ ...type, metadata: { name } }),
        names.subscriptionRevisionName(name, 1, {}),
        names.overrideRevisionName({ kind: "Globalization", name }, 1, {}),
      ];
      expect(generated.filter((each) => each.length > 253 || !DNS_SUBDOMAIN.test(each))).toEqual(
        [],
      );
      expect(names.validLabels({ base })).toEqual({ base });
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("names that read alike still give different Bases", () => {
  const long = "x".repeat(60);
  const keys = ["a/web.1", "a/web-1", "b/web-1", `a/${long}1`, `a/${long}2`];
  expect(new Set(keys.map((key) => names.baseName(key, "c/c"))).size).toBe(keys.length);
});

test("labels that an API server would refuse are left out", () => {
  const labels = {
    fits: "x".repeat(63),
    long: "x".repeat(64),
    odd: "a:b",
    empty: "",
    none: undefined,
  };
  expect(Object.keys(names.validLabels(labels))).toEqual(["fits", "empty"]);
});
