import { join } from "node:path";
import { secrets } from "@/lib/model/core-resources";
import { PUSH_SECRET } from "@/lib/model/labels";
import { connect } from "@/lib/sandbox/access";
import type { Sandbox } from "@/lib/sandbox/sandbox";
import { berth } from "./cli";
import { type Proxy, type Request, startProxy } from "./proxy";
import { switchToPull } from "./pull";

export const FAULTS = [
  "kill the server",
  "kill the agent",
  "cut the hub's connections",
  "stall the watches of Descriptions",
  "kill the hub's API server",
  "stall the members' connections",
  "stall the watches of ManifestWorks",
  "cut the members' connections",
  "kill a member's API server",
] as const;
type Fault = (typeof FAULTS)[number];
type Cure = () => unknown;

/** `berth serve` for member-1 and `berth agent` for member-2, behind proxies, and what can befall them. */
export class Chaos {
  private server?: ReturnType<typeof berth>;
  private kills = 0;

  private constructor(
    private readonly sandbox: Sandbox,
    private readonly kubeconfig: string,
    private readonly hub: Proxy,
    private readonly members: Proxy[],
    private readonly agent: Awaited<ReturnType<typeof switchToPull>>,
  ) {}

  static async start(sandbox: Sandbox, dir: string) {
    const [hub, ...members] = await Promise.all([sandbox.hub, ...sandbox.members].map(startProxy));
    const admin = connect(sandbox.hub);
    const data = { "apiserver-advertise-url": btoa(members[0].access.server) };
    await admin.mergePatch(secrets, { namespace: "member-1", name: PUSH_SECRET }, { data });
    await admin.close();
    const agent = await switchToPull({
      hub: sandbox.hub,
      via: hub.access,
      member: members[1].access,
    });
    const chaos = new Chaos(sandbox, join(dir, "proxied"), hub, members, agent);
    await hub.writeKubeconfig(chaos.kubeconfig);
    chaos.startServer();
    await agent.start();
    return chaos;
  }

  /** A server that finds no hub as it starts says so and exits, and its supervisor starts it again. */
  private startServer() {
    const server = berth(["serve", "--kubeconfig", this.kubeconfig, "--port", "0"]);
    this.server = server;
    void server.then(({ exitCode, stdout }) => {
      if (exitCode === 1 && !stdout.includes("Berth is serving") && this.server === server)
        this.startServer();
    });
  }

  private async killServer() {
    const { server } = this;
    this.server = undefined;
    server?.kill("SIGKILL");
    await server;
  }

  /** Strikes at Berth's nth write from now, while `changes` are under way. */
  strike(faults: Fault[], nth: number, changes: Promise<unknown>) {
    const proxies = [this.hub, ...this.members];
    const moment = new Promise<void>((resolve) => {
      let writes = 0;
      // The agent's heartbeats are writes too, so the moment always comes.
      for (const proxy of proxies)
        proxy.fail(({ method }) => void (method !== "GET" && writes++ >= nth && resolve()));
    });
    const begun = moment.then(() => Promise.all(faults.map((fault) => this.inflict(fault))));
    return {
      begun,
      heal: async () => {
        await Promise.all((await begun).map((cure) => cure()));
        for (const proxy of proxies) proxy.heal();
        await changes;
      },
    };
  }

  private async inflict(fault: Fault): Promise<Cure> {
    const watching = (plural: string) => (request: Request) =>
      request.method === "GET" &&
      new RegExp(`v1(alpha1)?(/namespaces/[^/]+)?/${plural}$`).test(request.path);
    const untilTried = (proxies: Proxy[]): Cure => {
      const seen = proxies.map(({ requests }) => requests.length);
      return () => proxies.at(-1)!.untilRequests(seen.at(-1)! + 2);
    };
    switch (fault) {
      case "kill the server":
        await this.killServer();
        return () => this.startServer();
      case "kill the agent":
        await this.agent.stop();
        return () => this.agent.start();
      case "kill the hub's API server":
        return this.sandbox.killApiServer("hub");
      case "kill a member's API server":
        return this.sandbox.killApiServer(`member-${1 + (++this.kills % 2)}`);
      case "cut the hub's connections":
        this.hub.fail(() => "drop");
        return untilTried([this.hub]);
      case "cut the members' connections":
        for (const member of this.members) member.fail(() => "drop");
        return untilTried(this.members);
      case "stall the members' connections":
        for (const member of this.members) member.stall(() => true);
        return untilTried(this.members);
      default:
        this.hub.stall(watching(fault.endsWith("Descriptions") ? "descriptions" : "manifestworks"));
        return untilTried([this.hub]);
    }
  }

  async close() {
    await Promise.all([this.killServer(), this.agent.stop()]);
    await Promise.all([this.hub, ...this.members].map((proxy) => proxy.close()));
  }
}
