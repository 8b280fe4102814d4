import fc from "fast-check";
import { expect, test } from "vitest";
import { sum } from "@/lib/model/collections";
import { MINUTE, ring, RolloutHub } from "@/test/support/rollout-hub";

const RINGS = ["canary", "mid", "prod", "unmatched"];
const NAMES = ["a", "b", "c", "d", "e", "f"];
const TOTAL = 12;

const name = fc.constantFrom(...NAMES);
const event = (weight: number, type: string, fields = {}) => ({
  weight,
  arbitrary: fc.record({ type: fc.constant(type), ...fields }),
});
const events = fc.array(
  fc.oneof(
    event(3, "edit", { kind: fc.constantFrom("v", "v", "v", "bad", "slow"), grows: fc.boolean() }),
    event(1, "touch"),
    event(12, "step"),
    event(3, "crash", { survives: fc.nat(6) }),
    event(8, "reportAll"),
    event(2, "report", { name, health: fc.constantFrom(undefined, "Failed", "Progressing") }),
    event(5, "wait", { minutes: fc.constantFrom(1, 2, 4) }),
    event(2, "join", { name, label: fc.constantFrom(...RINGS) }),
    event(1, "leave", { name }),
    event(1, "silence", { name, silent: fc.boolean() }),
    event(4, "approve", { stage: fc.constantFrom("mid", "prod") }),
    event(2, "order", { action: fc.constantFrom("Pause", "Resume", "Resume", "Abort") }),
    event(1, "skip", { name }),
  ),
  { minLength: 30, maxLength: 120, size: "max" },
);
const stage = (label: string) =>
  fc.record({
    soak: fc.constantFrom(0, 0, 3),
    maxConcurrent: fc.constantFrom(undefined, 1, 2),
    requireApproval: label === "canary" ? fc.constant(false) : fc.boolean(),
  });
const setups = fc.record({
  stages: fc.tuple(...RINGS.slice(0, 3).map(stage)),
  onFailure: fc.constantFrom("Halt", "RollBack"),
  divided: fc.constantFrom(undefined, "Static", "Dynamic"),
});

/** What may ship, worked out from images and reports alone. It never reads the rollout's status. */
class Model {
  /** As `<image> <stage>`. */
  private readonly passed = new Set<string>();
  private readonly opened = new Set<string>();
  private readonly healthySince = new Map<string, number>();
  readonly approved = new Set<string>();
  readonly skipped = new Set<string>();
  image = "v1";

  constructor(
    private readonly hub: RolloutHub,
    private readonly stages,
  ) {}

  private get clusters() {
    const { delivered, state } = this.hub;
    return state.clusters
      .all()
      .map(({ metadata: { name, labels }, status }) => ({
        ...delivered[name],
        name,
        stage: RINGS.indexOf(labels!.ring),
        silent: status!.conditions![0].status !== "True",
      }))
      .filter((each) => each.image || !each.silent);
  }

  /** Just before the controller runs. */
  observe() {
    const { image, clusters } = this;
    for (const place of RINGS.keys()) {
      const { soak = 0, requireApproval } = this.stages[place] ?? {};
      const id = `${image} ${place}`;
      const isLeft = clusters.some((each) => each.stage >= place && each.image !== image);
      if (!requireApproval || !isLeft || this.approved.has(`${image} ${RINGS[place]}`))
        this.opened.add(id);
      const own = clusters.filter(
        (each) => each.stage === place && !this.skipped.has(`${image} ${each.name}`),
      );
      const isHealthy = own.every(
        (each) => each.image === image && each.health === "Ready" && !each.silent,
      );
      if (!isHealthy) this.healthySince.delete(id);
      else if (!this.healthySince.has(id)) this.healthySince.set(id, this.hub.now);
      const hasSoaked =
        own.length === 0 || this.hub.now - this.healthySince.get(id)! >= soak * MINUTE;
      if (isHealthy && hasSoaked && this.opened.has(id)) this.passed.add(id);
      if (!this.passed.has(id)) return;
    }
  }

  /** Just after. */
  check(before: RolloutHub["delivered"]) {
    const { clusters } = this;
    const given = clusters.filter(
      ({ name, image }) => image && image !== "v1" && before[name]?.image !== image,
    );
    for (const { name, image, stage } of given) {
      const missing = RINGS.slice(0, stage).filter(
        (_, place) => !this.passed.has(`${image} ${place}`),
      );
      expect(missing, `stages that had not passed when ${name} got ${image}`).toEqual([]);
      expect(this.opened.has(`${image} ${stage}`), `the gate before ${name}`).toBe(true);

      const counts = (each) =>
        each.stage === stage && each.image === image && !this.skipped.has(`${image} ${each.name}`);
      const busy = clusters.filter(
        (each) => counts(each) && before[each.name] && before[each.name].image !== image,
      );
      if (image === this.image)
        expect(busy.length).toBeLessThanOrEqual(this.stages[stage]?.maxConcurrent ?? Infinity);
    }
    return given.filter(({ stage }) => stage > 0).length;
  }
}

test("whatever happens, no cluster gets a revision before the stages ahead have passed on it", () => {
  let promotions = 0;
  const property = fc.property(setups, events, ({ stages, onFailure, divided }, script) => {
    const policy = {
      onFailure,
      stages: stages.map(({ soak, ...rules }, place) => ({
        ...ring(RINGS[place]),
        ...rules,
        soak: `${soak}m`,
      })),
    };
    const spec = divided
      ? {
          schedulingStrategy: "Dividing",
          dividingScheduling: { type: divided },
          subscribers: [{ clusterAffinity: {}, weight: 1 }],
        }
      : {};
    const hub = new RolloutHub(
      { a: "canary", b: "mid", c: "prod", d: "prod" },
      policy,
      spec,
      TOTAL,
    );
    const model = new Model(hub, stages);
    const exists = (name: string) => hub.state.clusters.get(`${name}/${name}`);
    let replicas = TOTAL;

    function step(survives?: number) {
      const before = hub.delivered;
      model.observe();
      hub.step(survives);
      promotions += model.check(before);
      const total = (all) =>
        sum(Object.entries(all).flatMap(([name, each]) => (exists(name) ? each.replicas : [])));
      if (divided && survives === undefined)
        expect(total(hub.delivered), "replicas in all").toBeGreaterThanOrEqual(
          Math.min(TOTAL, total(before)),
        );
    }
    // An order is about a revision that the controller has recorded.
    const ordering = (give: () => void) => (step(), give());

    const act = {
      edit({ kind, grows }, turn) {
        replicas = grows ? TOTAL + 6 : TOTAL;
        hub.edit((model.image = `${kind}-${turn}`), replicas);
      },
      touch: (_, turn) => hub.subscribe({ priority: turn }),
      step: () => step(),
      crash: ({ survives }) => step(survives),
      reportAll: () => NAMES.forEach((name) => hub.report(name)),
      report: ({ name, health }) => hub.report(name, health),
      wait: ({ minutes }) => (hub.now += minutes * MINUTE),
      join: ({ name, label }) => exists(name) || hub.join(name, label),
      leave: ({ name }) => name !== "d" && hub.state.clusters.drop(`${name}/${name}`),
      silence: ({ name, silent }) => exists(name) && hub.silence(name, silent),
      approve: ({ stage }) =>
        ordering(() => {
          hub.decide(stage);
          model.approved.add(`${model.image} ${stage}`);
        }),
      order: ({ action }) => ordering(() => hub.order(action)),
      skip: ({ name }) =>
        ordering(() => {
          hub.order("Skip", name);
          model.skipped.add(`${model.image} ${name}`);
        }),
    };
    script.forEach((each, turn) => act[each.type](each, turn));

    // From any state, a good revision gets everywhere.
    for (const name of NAMES.filter(exists)) hub.silence(name, false);
    hub.edit("final", replicas);
    hub.step();
    for (const label of RINGS) hub.decide(label);
    for (let stage = 0; stage < RINGS.length; stage++) hub.run(stage === 0 ? 0 : 3);
    expect(hub.status.phase, hub.status.message).toBe("Completed");
    expect(new Set(Object.values(hub.each("image")))).toEqual(new Set(["final"]));
    if (divided) expect(sum(Object.values(hub.each("replicas")))).toBe(replicas);
  });
  fc.assert(property, { seed: 7420, numRuns: Number(process.env.BERTH_MODEL_RUNS ?? 60) });
  // The scripts must get past the canary, or they would prove nothing.
  expect(promotions).toBeGreaterThan(25);
});
