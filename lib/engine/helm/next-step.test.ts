import fc from "fast-check";
import { expect, test } from "vitest";
import { flawOfChart } from "./flaws";
import { REVISION_LABEL, stepAway, stepTowards } from "./next-step";
import { descriptionPhase } from "./phases";

const STATUSES = [
  "deployed",
  "failed",
  "superseded",
  "uninstalled",
  "uninstalling",
  "pending-install",
  "pending-upgrade",
  "pending-rollback",
];

const situation = fc
  .record({
    statuses: fc.array(fc.constantFrom(...STATUSES), { minLength: 1, maxLength: 5 }),
    installer: fc.constantFrom("hub", "other hub", undefined),
    inputs: fc.constantFrom("wanted", "old"),
    wasRunning: fc.boolean(),
    now: fc.constantFrom(1000, 999_000),
  })
  .map(({ statuses, installer, inputs, ...rest }) => {
    const labels = installer
      ? { [REVISION_LABEL.installedBy]: installer, [REVISION_LABEL.inputs]: inputs }
      : {};
    const revisions = statuses.map((status, index) => ({ number: index + 1, status, labels }));
    const [history, circumstances] = [
      { revisions, chart: "app", startedAt: 0 },
      { hub: "hub", timeoutSeconds: 300, ...rest },
    ];
    const towards = stepTowards({ chart: "app", inputs: "wanted" }, history, circumstances);
    return {
      last: statuses.at(-1),
      installer,
      ...rest,
      towards,
      away: stepAway(history, circumstances),
    };
  });

test("only what this hub installed is uninstalled, and a wanted release only if that had begun", () => {
  const property = fc.property(situation, ({ last, installer, towards, away }) => {
    if (installer !== "hub") expect(away.action).toBe("Forget");
    if (towards.action === "Uninstall") expect([installer, last]).toEqual(["hub", "uninstalling"]);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test("a pending release of Berth's never waits for ever, and one that another run may hold is not touched early", () => {
  const property = fc.property(situation, ({ last, installer, wasRunning, now, towards }) => {
    fc.pre(installer === "hub" && last.startsWith("pending"));
    expect(towards).toMatchObject(
      wasRunning || now > 300_000 ? { action: "MarkFailed" } : { action: "Hold", until: 300_000 },
    );
  });
  fc.assert(property, { seed: 1 });
});

test.each([
  [["deployed", "deployed"], "Success"],
  [["failed", "deployed", "pending-install"], "Failure"],
  [["deployed", "pending-upgrade"], "Upgrading"],
  [["pending-rollback", "pending-install"], "Unknown"],
])("releases that are %j make a Description %s", (phases, expected) => {
  expect(descriptionPhase(phases)).toBe(expected);
});

test.each([
  [{ chart: "--post-renderer=x" }, "spec.chart"],
  [{ chart: "../local" }, "spec.chart"],
  [{ chart: "/tmp/chart" }, "spec.chart"],
  [{ targetNamespace: "-n" }, "spec.targetNamespace"],
  [{ repo: "://host" }, "spec.repo"],
  [{ repo: "https://me:secret@host" }, "chartPullSecret"],
  [{ timeoutSeconds: 0 }, "timeoutSeconds"],
  [{ chartPullSecret: { name: "a,b" } }, "chartPullSecret"],
])("a chart with %j is refused", (fields, word) => {
  const sound = { repo: "https://host/charts", chart: "app", targetNamespace: "shop" };
  const flawOf = (spec) => flawOfChart({ metadata: { name: "app" }, spec });
  expect(flawOf(sound)).toBeUndefined();
  expect(flawOf({ ...sound, ...fields })).toContain(word);
});
