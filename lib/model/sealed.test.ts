import { expect, test } from "vitest";
import type { Secret } from "./core-resources";
import { ANNOTATION, HUB_KEY_SECRET, RESERVED_NAMESPACE } from "./labels";
import type { AnyObject } from "./object";
import { SealError, sealFeed, unsealFeed } from "./sealed";
import { Store } from "./table";

const type = { apiVersion: "v1", kind: "Secret" };
const login = { ...type, metadata: { namespace: "shop", name: "login" }, type: "Opaque" };
const withPassword = { ...login, stringData: { password: "hunter2" } };

function sealInNewVault(feed: AnyObject, key = "key") {
  const vault = new Store<Secret>();
  const metadata = { namespace: RESERVED_NAMESPACE, name: HUB_KEY_SECRET };
  vault.put({ ...type, metadata, data: { key } });
  const { object, secret } = sealFeed(vault, "hub", feed);
  vault.put(secret!);
  return { vault, object, secret: secret! };
}

test.each(["data", "stringData", "stringdata"])(
  "what is under %s is sealed, and comes back",
  (field) => {
    const feed = { ...login, [field]: { password: "hunter2" } };
    const { vault, object } = sealInNewVault(feed);
    expect(JSON.stringify(object)).not.toContain("hunter2");
    expect(object).toMatchObject(login);
    expect(unsealFeed(vault, "hub", object)).toStrictEqual(feed);
  },
);

test("kubectl's copy of a Secret is dropped", () => {
  const annotations = { [ANNOTATION.lastApplied]: "hunter2", team: "a" };
  const { object } = sealInNewVault({ ...login, metadata: { ...login.metadata, annotations } });
  expect(Object.keys(object.metadata.annotations!)).toEqual(["team", ANNOTATION.secretRef]);
});

test("the name follows the data, but cannot be worked out without the hub's key", () => {
  const nameOf = (feed: AnyObject, key?: string) => sealInNewVault(feed, key).secret.metadata.name;
  expect(nameOf(structuredClone(withPassword))).toBe(nameOf(withPassword));
  expect(nameOf(login)).not.toBe(nameOf(withPassword));
  expect(nameOf(withPassword, "other")).not.toBe(nameOf(withPassword));
});

test("a reference that is copied onto another object opens nothing", () => {
  const { vault, object } = sealInNewVault(withPassword);
  const copy = { ...object, metadata: { ...object.metadata, namespace: "other" } };
  expect(() => unsealFeed(vault, "hub", copy)).toThrow(SealError);
});

test("missing or damaged data is an error, never an empty Secret", () => {
  const { vault, object, secret } = sealInNewVault(withPassword);
  expect(() => unsealFeed(new Store<Secret>(), "hub", object)).toThrow(SealError);
  expect(() => sealFeed(new Store<Secret>(), "hub", withPassword)).toThrow(SealError);
  vault.put({ ...secret, data: { content: btoa("{hunter2") } });
  expect(() => unsealFeed(vault, "hub", object)).toThrow(/does not hold its data$/);
});

test("a Secret kind of another group is no secret", () => {
  const feed = { ...withPassword, apiVersion: "example.com/v1" };
  expect(sealFeed(new Store<Secret>(), "hub", feed)).toEqual({ object: feed });
});
