import fc from "fast-check";
import { expect, test } from "vitest";
import { objectsIn, rewriteManifest } from "./manifest";
import { leavesOf, Redactor, secretDataIn, standIns } from "./redact";

const password = fc
  .stringMatching(/^[A-Za-z0-9+/%"\\é ]{8,30}$/)
  .filter((text) => text.trim() === text);

test("no form in which a template may print a value survives", () => {
  const property = fc.property(password, fc.stringMatching(/^[a-z]{0,5}$/), (secret, user) => {
    const redactor = new Redactor([secret]);
    for (const form of [
      secret,
      JSON.stringify(secret).slice(1, -1),
      encodeURIComponent(secret),
      secret.slice(1, 8),
    ])
      expect(redactor.text(`<${form}>`)).toBe("<(hidden)>");
    const pair = Buffer.from(`${user}:${secret}${secret}`).toString("base64");
    expect(redactor.text(pair)).toContain("(hidden)");
  });
  fc.assert(property, { seed: 1 });
});

test("a short value is hidden where it stands alone, and names lose only whole values", () => {
  const redactor = new Redactor(
    leavesOf({ pin: 1234, tier: ["a"], host: "storefront-db", on: true }),
  );
  expect(redactor.text('pin=1234, tier "a" has failed: true')).toBe(
    'pin=(hidden), tier "(hidden)" has failed: true',
  );
  expect(redactor.name("storefront-web")).toBe("storefront-web");
  expect(redactor.name("storefront-db-0")).toBe("(hidden)-0");
});

test("a password that the chart made up is hidden too", () => {
  const objects = objectsIn(
    `{ apiVersion: v1, kind: Secret, metadata: { name: a }, data: { p: ${btoa("Xq7made9up")} } }`,
  );
  expect(new Redactor([], secretDataIn(objects)).text("Use Xq7made9up.")).toBe("Use (hidden).");
});

test("stand-ins keep the shape, and tell which values differ", () => {
  expect(standIns({ a: "x", b: [7, true], c: "new" }, { a: "x", b: [8] })).toEqual({
    a: "(hidden)",
    b: ["(hidden, changed)", true],
    c: "(hidden)",
  });
});

test("a manifest is read as Helm reads it, and only changed documents are rewritten", () => {
  const kept =
    "---\n# Source: a\napiVersion: v1\nkind: Pod\nmetadata: { name: old, name: a }\nmode: 0644\n";
  const list =
    "---\napiVersion: v1\nkind: List\nitems:\n- { apiVersion: v1, kind: Pod, metadata: { name: b } }\n- { apiVersion: v1, kind: Pod, metadata: { name: c } }\n";
  const manifest = `${kept}---\n# empty\n${list}`;
  expect(objectsIn(manifest)).toMatchObject([{ mode: 420, metadata: { name: "a" } }, {}, {}]);
  const rewritten = rewriteManifest(manifest, (object) =>
    object.metadata.name === "b" ? undefined : object,
  );
  expect(rewritten.startsWith(kept)).toBe(true);
  expect(objectsIn(rewritten).map(({ metadata }) => metadata.name)).toEqual(["a", "c"]);
});
