import { describe, expect, test } from "vitest";
import { parseAllDocuments } from "yaml";
import { readInput } from "@/lib/model/input";
import { hubKindOf, subscriptions } from "@/lib/model/resources";
import { commitChange } from "@/lib/service/changes";
import { replicasOf } from "../support/app";
import { useControllers } from "../support/controllers";
import { fleet } from "../support/fleet";
import { deployment } from "../support/objects";
import { filesIn } from "./outside";

const files = filesIn("samples/clusternet");

// As kubectl would send them, not through Berth's reader.
const hubObjects = files.flatMap(({ name, text }) =>
  parseAllDocuments(text)
    .map((document) => document.toJS())
    .filter((object) => object && hubKindOf(object))
    .map((object) => ({ file: name, object })),
);

test("the samples hold Subscriptions", () => {
  expect(hubObjects.filter(({ object }) => object.kind === "Subscription")).not.toHaveLength(0);
});

test.each(hubObjects)("the hub accepts the $object.kind in $file", async ({ object }) => {
  const kind = hubKindOf(object)!;
  const metadata = { ...object.metadata, namespace: kind.namespaced ? "default" : undefined };
  const stored = await fleet.hub.create(
    kind,
    { ...object, metadata },
    { dryRun: true, strict: true },
  );
  expect(stored).toMatchObject({ spec: object.spec });
});

test.each(files)("Berth reads every object in $name", (file) => {
  const written = parseAllDocuments(file.text).filter((document) => document.toJS());
  expect(readInput([file], "default")).toHaveLength(written.length);
});

describe("with the controllers", () => {
  const controllers = useControllers();

  test("the static-dividing sample puts 2 and 4 ready replicas on real members", async () => {
    const context = {
      fleet: controllers.view,
      caller: { name: await fleet.hub.whoAmI(), hub: fleet.hub },
    };
    const change = {
      files: filesIn("samples/clusternet/static-dividing-scheduling"),
      objects: [],
      namespace: "default",
    };
    const stored = () =>
      fleet.hub.get(subscriptions, {
        namespace: "default",
        name: "static-dividing-scheduling-demo",
      });

    await commitChange(context, { ...change, action: "apply" });
    await expect
      .poll(async () => (await stored())?.status)
      .toMatchObject({ health: "Ready", completedReleases: 2 });
    expect(await replicasOf(deployment("bar", "my-nginx", 6))).toEqual([2, 4, undefined]);

    await commitChange(context, { ...change, action: "delete" });
    await expect.poll(stored).toBeUndefined();
    expect(await replicasOf(deployment("bar", "my-nginx", 6))).toEqual([
      undefined,
      undefined,
      undefined,
    ]);
  });
});
