import fc from "fast-check";
import { expect, test } from "vitest";
import { flawOf } from "@/lib/engine/nodes/rules";
import { pods } from "@/lib/model/core-resources";
import { clientOf } from "./support/clusters";
import { podIn } from "./support/objects";

/** Mostly the first, so that a rule seldom has two faults, of which one would hide the other. */
const usually = (usual, ...others) =>
  fc.oneof({ arbitrary: fc.constant(usual), weight: 3 }, fc.constantFrom(...others));
const some = (fields) => fc.record(fields, { requiredKeys: [] });
const one = (item) => fc.tuple(item);

const key = usually("a", "b", "", "a/b", "A.b/c", "a b", "metadata.name");
const value = usually("1", "", "v", "-1", "V_", "9".repeat(64));
const values = usually(["1"], [], ["1", "2"], ["v"], ["-1"], ["a b"], ["9".repeat(30)]);
const tests = (...more: string[]) =>
  one(
    fc.record({ key, values, operator: usually("In", "NotIn", "Exists", "DoesNotExist", ...more) }),
  );
const nodeTerm = fc.oneof(
  some({ matchExpressions: tests("Gt", "Lt") }),
  some({ matchFields: tests("Gt") }),
);
const podTerm = fc.record(
  {
    topologyKey: usually("zone", "a b"),
    labelSelector: fc.oneof(
      some({ matchExpressions: tests() }),
      some({ matchLabels: fc.record({ a: value }) }),
    ),
    namespaces: one(usually("a", "A")),
    matchLabelKeys: one(usually("c", "a", "a b")),
    mismatchLabelKeys: one(usually("d", "a", "c")),
  },
  { requiredKeys: ["topologyKey"] },
);
const REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution";
const PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution";
const toleration = some({
  key,
  value,
  operator: usually("Equal", "Exists", ""),
  effect: usually("NoExecute", "NoSchedule", ""),
  tolerationSeconds: usually(1, -1),
});

const scheduling = fc.oneof(
  fc.tuple(key, value).map(([name, text]) => ({ nodeSelector: { [name]: text } })),
  toleration.map((each) => ({ tolerations: [each] })),
  nodeTerm.map((term) => ({
    affinity: { nodeAffinity: { [REQUIRED]: { nodeSelectorTerms: [term] } } },
  })),
  nodeTerm.map((preference) => ({
    affinity: { nodeAffinity: { [PREFERRED]: [{ weight: 1, preference }] } },
  })),
  podTerm.map((term) => ({ affinity: { podAntiAffinity: { [REQUIRED]: [term] } } })),
);

test("an API server takes a pod with whatever a rule without a flaw sets", async () => {
  const samples = JSON.parse(JSON.stringify(fc.sample(scheduling, { seed: 1, numRuns: 1000 })));
  const sound = samples.filter((each) => !flawOf({ scheduling: each }));
  expect(sound.length).toBeGreaterThan(300);
  const refusals = await Promise.all(
    sound.map((fields) =>
      clientOf(1)
        .create(pods, podIn("kube-system", { a: "1", c: "1", d: "1" }, fields), {
          dryRun: true,
          strict: true,
        })
        .then(
          () => [],
          (error) => `${JSON.stringify(fields)}: ${error.message}`,
        ),
    ),
  );
  expect(refusals.flat()).toEqual([]);
});
