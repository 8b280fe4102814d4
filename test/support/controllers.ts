import { pino } from "pino";
import { afterAll, afterEach, beforeAll, beforeEach } from "vitest";
import { Fleet } from "@/lib/fleet/fleet";
import { startControllers } from "@/lib/reconcile/controllers";
import type { Settings } from "@/lib/reconcile/runtime";
import { connect } from "@/lib/sandbox/access";
import { clearApps } from "./app";
import { MEMBERS, restoreClusters, untilHealth } from "./clusters";
import { fleet } from "./fleet";

/** Berth's controllers, in this process. Nothing carries over from one start to the next. */
export class Controllers {
  /** Every line of every run. */
  readonly log: string[] = [];
  private run?: { view: Fleet; interrupt: AbortController };

  constructor(private readonly settings: Partial<Settings> = {}) {}

  /** The hub as the running controllers see it. */
  get view() {
    if (!this.run) throw new Error("The controllers are not running.");
    return this.run.view;
  }

  get running() {
    return this.run !== undefined;
  }

  /** Stops an earlier run first. */
  async start({ hub = fleet.access.hub, ...settings } = {} as Options) {
    await this.stop();
    const view = new Fleet(connect(hub));
    const interrupt = new AbortController();
    const { signal } = interrupt;
    const log = pino({ level: "trace" }, { write: (line) => void this.log.push(line) });
    this.run = { view, interrupt };
    await view.start(signal);
    await startControllers({
      fleet: view,
      log,
      signal,
      settings: { ...this.settings, ...settings },
    });
  }

  async stop() {
    const { run } = this;
    this.run = undefined;
    run?.interrupt.abort();
    await run?.view.hub.close();
  }
}

type Options = Partial<Settings> & { hub?: typeof fleet.access.hub };

/** Runs the controllers for one test file, and puts the fleet back as it was after each test. */
export function useControllers(settings: Partial<Settings> = {}) {
  const controllers = new Controllers(settings);
  beforeAll(() => controllers.start());
  beforeEach(async () => {
    for (const member of MEMBERS) await untilHealth(member, "True");
  });
  afterEach(async ({ task }) => {
    if (task.result?.state === "fail") console.error(controllers.log.join(""));
    await restoreClusters();
    await controllers.start();
    await clearApps();
  });
  afterAll(() => controllers.stop());
  return controllers;
}
