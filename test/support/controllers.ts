import { pino } from "pino";
import { afterAll, afterEach, beforeAll, beforeEach, expect, vi } from "vitest";
import { Fleet } from "@/lib/fleet/fleet";
import { tableNameOf } from "@/lib/model/hub-state";
import { keyOf, type KubeObject, writeOrder } from "@/lib/model/object";
import { startControllers } from "@/lib/reconcile/controllers";
import type { Settings } from "@/lib/reconcile/runtime";
import { connect } from "@/lib/sandbox/access";
import { clearApps } from "./app";
import { MEMBERS, restoreClusters, untilHealth } from "./clusters";
import { fleet, helm } from "./fleet";

/** Berth's controllers, in this process. Nothing carries over from one start to the next. */
export class Controllers {
  /** Every line of every run. */
  readonly log: string[] = [];
  /** They run, on the hub itself and with the settings of the test file. */
  isAsConfigured = false;
  private run?: { view: Fleet; interrupt: AbortController };

  constructor(private readonly settings: Partial<Settings> = {}) {}

  /** The hub as the running controllers see it. */
  get view() {
    if (!this.run) throw new Error("The controllers are not running.");
    return this.run.view;
  }

  /** The context of a use case. */
  asAdmin(view = this.view) {
    return { fleet: view, helm, caller: { name: "admin", hub: fleet.hub } };
  }

  /** Watches of different kinds are not in step, so a later write may be seen first. */
  async untilSeen(object: KubeObject) {
    const cache = this.view.cache(tableNameOf(object)!);
    const seen = () => Number(cache.get(keyOf(object.metadata))?.metadata.resourceVersion);
    await vi.waitFor(() => expect(seen()).toBeGreaterThanOrEqual(writeOrder(object)));
  }

  /** Stops an earlier run first. */
  async start(options: Options = {}) {
    const { hub = fleet.access.hub, ...settings } = options;
    await this.stop();
    this.isAsConfigured = Object.keys(options).length === 0;
    const view = new Fleet(connect(hub));
    const interrupt = new AbortController();
    const { signal } = interrupt;
    const log = pino({ level: "trace" }, { write: (line) => void this.log.push(line) });
    this.run = { view, interrupt };
    await view.start(signal);
    await startControllers({
      fleet: view,
      helm,
      log,
      signal,
      // The log is written a moment late, which tests that count writes would take for unrest.
      settings: { activityEntries: 0, ...this.settings, ...settings },
    });
  }

  async stop() {
    const { run } = this;
    this.run = undefined;
    this.isAsConfigured = false;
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
    if (task.result?.state === "fail" && controllers.log.length > 0)
      console.error(controllers.log.join(""));
    if (!controllers.isAsConfigured) await controllers.start();
    await restoreClusters();
    await clearApps();
  });
  afterAll(() => controllers.stop());
  return controllers;
}
