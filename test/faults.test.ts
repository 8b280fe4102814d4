import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { startSandbox } from "@/lib/sandbox/sandbox";
import { Chaos, FAULTS } from "./support/chaos";
import { Estate, steps } from "./support/estate";

const SEED = Number(process.env.BERTH_SOAK_SEED ?? 1);
/** Each run of so many rounds has every kind of fault once. */
const ROUNDS = Number(process.env.BERTH_SOAK_ROUNDS ?? 0) || FAULTS.length;

const round = fc.record({
  /** Begun before the fault, which strikes at one of the requests that they cause. */
  before: steps,
  strikesAt: fc.nat(12),
  during: steps,
  second: fc.option(fc.constantFrom(...FAULTS), { freq: 2 }),
  after: steps,
});

test(
  `through ${ROUNDS} rounds of changes and faults, nothing wanted is deleted and the fleet converges`,
  { timeout: 300_000 + ROUNDS * 120_000 },
  async () => {
    // Its API servers get killed, so it shares them with no other test.
    const dir = await mkdtemp(join(tmpdir(), "berth-faults-"));
    const sandbox = await startSandbox({ dir, members: 2 });
    onTestFinished(() => sandbox.stop().then(() => rm(dir, { recursive: true })));
    const chaos = await Chaos.start(sandbox, dir);
    onTestFinished(() => chaos.close());
    const estate = await Estate.create(sandbox);
    onTestFinished(() => estate.close());
    const converge = (label: string) =>
      vi.waitFor(() => estate.expectConverged(label), { timeout: 180_000, interval: 250 });
    await converge("at the start");

    const rounds = fc.sample(round, { seed: SEED, numRuns: ROUNDS });
    for (const [index, { before, strikesAt, during, second, after }] of rounds.entries()) {
      const first = FAULTS[index % FAULTS.length];
      const faults =
        second && second !== first && ROUNDS > FAULTS.length ? [first, second] : [first];
      const label = `seed ${SEED}, round ${index + 1}: ${faults.join(" and ")}`;
      const kept = await estate.beginRound();

      const struck = chaos.strike(faults, strikesAt, estate.change(before));
      await struck.begun;
      // With the hub's API server dead, these get through only once it is back.
      const changing = estate.change(during);
      if (!faults.includes("kill the hub's API server")) await changing;
      await struck.heal();
      await changing;
      await estate.change(after);

      await converge(label);
      expect(await kept.lost(), label).toEqual([]);
      if (ROUNDS > FAULTS.length) console.log(`${label}: ${kept.count()} objects kept their UIDs`);
    }
  },
);
