import { describe, expect, test } from "vitest";
import { draftOf } from "@/lib/model/hub-state";
import { HUB_KEY_SECRET, RESERVED_NAMESPACE } from "@/lib/model/labels";
import { workOf, strategy } from "@/test/support/work-documents";
import { configMap, deployment, namespace } from "@/test/support/objects";
import { writesToApply, writesToDelete } from "../intent/writes";
import { afterWrites } from "../intent/draft";
import { forecastWorks } from "./forecast";
import { manifestStandings, workStanding } from "./standing";

const condition = (type, status, more = {}) => ({ type, status, reason: "", message: "", ...more });

function hubWith(works, ready = "True") {
  const hub = draftOf();
  hub.secrets.put({
    metadata: { namespace: RESERVED_NAMESPACE, name: HUB_KEY_SECRET },
    data: { key: "k" },
  });
  hub.clusters.put({
    metadata: { namespace: "member-1", name: "member-1" },
    spec: {},
    status: { conditions: [condition("Ready", ready)] },
  });
  for (const work of works) hub.works.put(work);
  return hub;
}

function outcome(hub, writes) {
  return forecastWorks(hub, afterWrites(hub, writes), writes);
}
const applying = (stored, ...works) => {
  const hub = hubWith(stored);
  return outcome(
    hub,
    writesToApply(
      hub,
      works.map((object) => ({ object, locate: () => ({}) })),
    ),
  );
};
const deleting = (work, ...others) => {
  const hub = hubWith([work, ...others]);
  return outcome(hub, writesToDelete(hub, [{ ...work, ...work.metadata }]));
};
const actions = ([{ objects }]) => objects.map(({ action, feed }) => `${action} ${feed.name}`);

const [a, b] = [configMap("shop", "a"), configMap("shop", "b")];

describe("what leaves a work", () => {
  test("is deleted first, unless it holds more than itself", () => {
    const before = workOf("w", [namespace("shop"), a]);
    expect(actions(applying([before], workOf("w", [b])))).toEqual([
      "Delete a",
      "Leave shop",
      "Create b",
    ]);
  });

  test("stays if the old or the new spec orphans it", () => {
    const orphaning = { deleteOption: { propagationPolicy: "Orphan" } };
    expect(actions(applying([workOf("w", [a, b])], workOf("w", [b], orphaning)))).toEqual([
      "Leave a",
    ]);
    expect(actions(applying([workOf("w", [a, b], orphaning)], workOf("w", [b])))).toEqual([
      "Leave a",
    ]);
  });

  test("stays if it was ReadOnly, though that option goes with it", () => {
    const before = workOf("w", [a, b], { manifestConfigs: [strategy(a, "ReadOnly")] });
    expect(actions(applying([before], workOf("w", [b])))).toEqual(["Leave a"]);
  });

  test("stays for another work, but not for one that only reads it or is going", () => {
    const own = workOf("w", [a]);
    expect(deleting(own, workOf("other", [a]))[0].objects[0].note).toBe(
      "ManifestWork member-1/other still delivers it.",
    );
    const reader = workOf("other", [a], { manifestConfigs: [strategy(a, "ReadOnly")] });
    const going = workOf("going", [a]);
    going.metadata.deletionTimestamp = "now";
    expect(actions(deleting(own, reader, going))).toEqual(["Delete a"]);
  });

  test("stays for a work that takes it up in the same change", () => {
    const [, dropping] = applying([workOf("w", [a, b])], workOf("w", [b]), workOf("heir", [a]));
    expect(actions([dropping])).toEqual(["Leave a"]);
  });

  test("is not promised to stay in a swap between two works", () => {
    const [first] = applying(
      [workOf("v", [a]), workOf("w", [b])],
      workOf("v", [b]),
      workOf("w", [a]),
    );
    expect(first.objects[0]).toMatchObject({
      action: "Delete",
      note: expect.stringContaining("apply the additions first"),
    });
  });
});

test("a change that lies only in ignored fields is skipped, and one beside them is not", () => {
  const web = deployment("shop", "web", 2);
  const ignoreFields = [{ condition: "OnSpokePresent", jsonPaths: [".spec.replicas"] }];
  const spec = { manifestConfigs: [strategy(web, "ServerSideApply", { ignoreFields })] };
  const to = (next) => applying([workOf("w", [web], spec)], workOf("w", [next], spec))[0].objects;
  const note = "Ignored, so left as on the cluster: spec.replicas.";
  expect(to(deployment("shop", "web", 5))).toMatchObject([{ action: "Skip", note }]);
  expect(to(deployment("shop", "web", 5, { hostname: "x" }))).toMatchObject([
    { action: "Update", note, restarts: true },
  ]);
});

test("an unchanged manifest is written once it is no longer CreateOnly", () => {
  const before = workOf("w", [a], { manifestConfigs: [strategy(a, "CreateOnly")] });
  expect(actions(applying([before], workOf("w", [a])))).toEqual(["Update a"]);
});

describe("a work's health", () => {
  function reported(generation, health) {
    const work = workOf("w", [a]);
    const conditions = ["Applied", "Available"].map((type) =>
      condition(type, "True", { observedGeneration: 1 }),
    );
    const resourceMeta = { version: "v1", kind: "ConfigMap", namespace: "shop", name: "a" };
    const manifests = [{ resourceMeta, conditions, health, message: "It crashes." }];
    return {
      ...work,
      metadata: { ...work.metadata, generation },
      status: { conditions, resourceStatus: { manifests } },
    };
  }

  test.each([
    ["follows a current report", reported(1, "Ready"), "True", "Ready"],
    ["is not Available", reported(1, "Failed"), "True", "Failed"],
    ["is unknown if only Available is reported", reported(1, undefined), "True", "Unknown"],
    ["ignores a report on an earlier spec", reported(2, "Ready"), "True", "Progressing"],
    ["ignores the last word of a silent cluster", reported(1, "Ready"), "Unknown", "Unknown"],
  ])("%s", (_, work, ready, health) => {
    const standing = workStanding(hubWith([work], ready), work);
    expect(standing.health).toBe(health);
    expect(manifestStandings(work, standing)[0].health).toBe(health);
  });
});
