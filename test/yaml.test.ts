import { execa } from "execa";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parseValue } from "@/lib/model/yaml-read";
import { toYaml } from "@/lib/model/yaml-write";
import { awkwardValue } from "./support/awkward-values";
import { fleet } from "./support/fleet";

const HEAD = "apiVersion: example.com/v1\nkind: Sample\nmetadata: {name: a}\n";

/** What kubectl makes of the YAML, without asking any server. */
async function readByKubectl(yaml) {
  const args = ["label", "--local", "-f", "-", "-o", "json", "read=yes"];
  const { stdout } = await execa(
    fleet.programs.kubectl,
    ["--kubeconfig", fleet.kubeconfig, ...args],
    {
      input: HEAD + yaml,
    },
  );
  return JSON.parse(stdout).spec;
}

test("kubectl reads what Berth writes as the same values", async () => {
  const spec = fc.sample(awkwardValue, { seed: 7420, numRuns: 5000 });
  const read = await readByKubectl(toYaml({ spec }));
  spec.forEach((value, index) => expect(read[index], toYaml(value)).toEqual(value));
});

test("Berth reads unquoted text as kubectl does", async () => {
  const numberLike = fc
    .array(fc.constantFrom(..."0011789_.eExXoObaF+-"), { minLength: 1, maxLength: 5 })
    .map((characters) => characters.join(""))
    .filter((word) => !/^(-|0[bB]_*[-+].*)$/.test(word));
  const words = [
    ..."y Y yes YES yEs n No on On OFF true TRUE tRUE ~ null Null nil = <<".split(" "),
    ..."0644 0o17 08 1e3 1e999 1:30 190:20:30 2024-01-02 2024-01-02T03:04:05Z".split(" "),
    `0x${"ab".repeat(20)}`,
    ...fc.sample(numberLike, { seed: 7420, numRuns: 5000 }),
  ];
  const yaml = `spec:\n${words.map((word) => `- ${word}\n`).join("")}`;
  const [ours, theirs] = [parseValue(yaml).spec, await readByKubectl(yaml)];
  // Adding zero drops the sign of a negative zero.
  const plain = (value) => (typeof value === "number" ? value + 0 : value);
  expect(words.filter((_, at) => plain(ours[at]) !== plain(theirs[at]))).toEqual([]);
});

test("Berth reads keys, anchors and merges as kubectl does", async () => {
  const yaml = `spec:
  base: &base {p: 1, q: 1}
  other: &other {p: 2, r: 2}
  after: {<<: *base, q: 2}
  before: {q: 2, <<: *base}
  several: {<<: [*base, *other]}
  keys: {on: a, 0x10: b, 1.5: c, "no": d}
  folded: >
    one
    two
`;
  expect(parseValue(yaml).spec).toEqual(await readByKubectl(yaml));
});
