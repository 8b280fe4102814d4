import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "@/lib/model/errors";
import { type Child, startChild } from "./child";
import type { ProgramName, Programs } from "./programs/catalog";

export interface Server {
  program: ProgramName;
  /** The cluster that it belongs to, unless all share it. */
  cluster?: string;
  args: string[];
  cwd: string;
  /** How long it may take to save its data when asked to stop. */
  graceMs?: number;
}

const START_LIMIT_MS = 180_000;

/** Runs the sandbox's servers, notices when one dies, and stops them together. */
export class Supervisor {
  /** Resolves if a server ends without being asked to. */
  readonly failed: Promise<Error>;

  private readonly failure = new AbortController();
  private readonly children = new Map<Child, Server>();
  private stopping = false;

  constructor(
    private readonly programs: Programs,
    private readonly logs: string,
  ) {
    const { signal } = this.failure;
    this.failed = new Promise((resolve) => {
      signal.addEventListener("abort", () => resolve(signal.reason as Error));
    });
  }

  start(server: Server): Child {
    if (this.stopping) throw new Error("The sandbox is stopping.");
    const { program, cluster, args, cwd } = server;
    const child = startChild({
      name: cluster ? `${program} of ${cluster}` : program,
      program: this.programs[program],
      args,
      cwd,
      log: join(this.logs, cluster ? `${cluster}-${program}.log` : `${program}.log`),
      // The user's ETCD_*, KUBE_* and proxy settings are meant for other servers.
      env: { PATH: process.env.PATH, GOGC: process.env.BERTH_SANDBOX_GOGC },
    });
    this.children.set(child, server);
    void child.ended.then(async (how) => {
      if (!this.stopping && this.children.has(child))
        this.failure.abort(await child.explain(how ?? "exited"));
    });
    return child;
  }

  /** Kills one server on purpose. Resolves to the function that starts it again. */
  async kill(program: ProgramName, cluster: string): Promise<() => Child> {
    const [child, server] =
      [...this.children].find(([, each]) => each.program === program && each.cluster === cluster) ??
      [];
    if (!child || !server) throw new Error(`No ${program} of ${cluster} is running.`);
    this.children.delete(child);
    await child.stop();
    return () => this.start(server);
  }

  /** Repeats a check until it stops throwing. Gives up as soon as any server dies. */
  async waitFor(child: Child, check: () => Promise<unknown>): Promise<void> {
    const deadline = performance.now() + START_LIMIT_MS;
    while (!this.stopping) {
      this.failure.signal.throwIfAborted();
      try {
        return void (await check());
      } catch (error) {
        if (performance.now() > deadline) {
          throw await child.explain(`did not become ready (${messageOf(error)})`);
        }
      }
      await sleep(100);
    }
    throw new Error("The sandbox is stopping.");
  }

  async stop(): Promise<void> {
    this.stopping = true;
    // Servers without data are killed outright: a polite API server waits a minute for watches.
    await Promise.all([...this.children].map(([child, { graceMs }]) => child.stop(graceMs)));
  }
}
