import { randomUUID } from "node:crypto";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { execa, type ResultPromise } from "execa";
import type { KubeClient } from "@/lib/kube/client";
import { until } from "@/lib/kube/until";
import { sum } from "@/lib/model/collections";
import type { AnyObject } from "@/lib/model/object";
import { clusterInventories } from "@/lib/model/resources";
import { connect } from "@/lib/sandbox/access";
import { registerSimulated } from "@/lib/sandbox/hub";
import { type Sandbox, startSandbox } from "@/lib/sandbox/sandbox";
import { residentMegabytes } from "../figures";
import { apps, overrides } from "./workload";

const PATIENCE = { patienceMs: 1_800_000 };

/** A real hub with simulated clusters. `berth serve` and the agents are processes of their own. */
export class Rig {
  readonly token = randomUUID();
  readonly hub: KubeClient;
  url = "";
  private server?: ResultPromise;
  private agents?: ResultPromise;

  private constructor(
    private readonly sandbox: Sandbox,
    readonly clusters: number,
  ) {
    this.hub = connect(sandbox.hub);
  }

  static async start(dir: string, clusters: number): Promise<Rig> {
    return new Rig(await startSandbox({ dir, members: 0 }), clusters);
  }

  /** Resolves once every cluster has reported, and the server answers. */
  async join(): Promise<void> {
    await registerSimulated(this.hub, this.clusters);
    this.agents = this.berth("simulated-agents");
    await this.serve();
    await until("the clusters", PATIENCE, async () => {
      await sleep(1000);
      const { items } = await this.hub.list(clusterInventories, { metadataOnly: true });
      return items.length === this.clusters && (await this.ready("clusters")) === this.clusters;
    });
  }

  async deliver(): Promise<void> {
    await this.apply(overrides(this.clusters));
    await this.apply(apps(this.clusters).flat());
    await this.settled();
  }

  async serve(): Promise<void> {
    this.server = this.berth("serve", "--port", "0", "--replica", "bench");
    for await (const line of createInterface(this.server.stdout as Readable)) {
      this.url = /at (http:\S+)\/\?token/.exec(line)?.[1] ?? "";
      if (this.url) return;
    }
    throw new Error("berth serve has ended.");
  }

  async stopServing(): Promise<void> {
    this.server?.kill("SIGTERM");
    await this.server;
  }

  async stop(): Promise<void> {
    this.agents?.kill("SIGTERM");
    await Promise.all([this.stopServing(), this.agents, this.hub.close()]);
    await this.sandbox.stop();
  }

  serverMegabytes(): Promise<number> {
    return residentMegabytes(this.server?.pid ?? 0);
  }

  /** Resolves to the body of a successful answer. With a body, it is a POST. */
  async ask(path: string, body?: object): Promise<string> {
    const response = await fetch(this.url + path, {
      method: body ? "POST" : "GET",
      headers: { authorization: `Bearer ${this.token}`, "content-type": "application/json" },
      body: JSON.stringify(body),
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`${path}: ${text}`);
    return text;
  }

  /** As the editor does. */
  apply(objects: AnyObject[]): Promise<string> {
    const text = objects.map((object) => JSON.stringify(object)).join("\n---\n");
    return this.ask("/api/changes", { action: "apply", files: [{ name: "bench.yaml", text }] });
  }

  /** Until every Subscription is Ready. */
  settled(): Promise<void> {
    return until("the apps", PATIENCE, async () => {
      await sleep(1000);
      return (
        (await this.ready("subscriptions")) === (await this.total("/api/subscriptions?size=1"))
      );
    });
  }

  /** The sum of the hub API server's own series whose lines match. */
  async count(series: RegExp): Promise<number> {
    const lines = (await this.hub.text({ path: "/metrics" })).split("\n");
    const own = lines.filter((line) => series.test(line));
    // A series that has been renamed must not pass for a count of none.
    if (own.length === 0) throw new Error(`The hub has no series like ${series.source}.`);
    return sum(own.map((line) => Number(line.split(" ").at(-1))));
  }

  private ready(list: string): Promise<number> {
    return this.total(`/api/${list}?size=1&health=Ready`);
  }

  private async total(path: string): Promise<number> {
    return (JSON.parse(await this.ask(path)) as { total: number }).total;
  }

  private berth(...args: string[]): ResultPromise {
    const command = ["dist/berth.js", ...args, "--kubeconfig", this.sandbox.kubeconfig];
    const env = { BERTH_TOKEN: this.token, NO_COLOR: "1" };
    return execa(process.execPath, command, { env, reject: false, stderr: "inherit" });
  }
}
