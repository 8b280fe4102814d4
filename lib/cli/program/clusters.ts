import { type Command, InvalidArgumentError, Option } from "commander";
import { confirming, runs } from "./command";
import { wholeNumber, withHubOptions } from "../flags/common";
import { withMetricsOption } from "../flags/operation";
import { withWebhookOptions } from "../flags/webhook";

function withMemberOptions(command: Command): Command {
  return withHubOptions(command)
    .option("--member-kubeconfig <file>", "the kubeconfig with the way to the member")
    .option("--member-context <name>", "the member's context in it");
}

function syncMode(text: string): string {
  const mode = ["Push", "Pull", "Dual"].find((each) => each.toLowerCase() === text.toLowerCase());
  if (mode) return mode;
  throw new InvalidArgumentError("It must be push, pull or dual.");
}

export function addJoin(program: Command): void {
  const command = withMemberOptions(program.command("join"))
    .summary("Add a cluster to the fleet")
    .description(
      "Shows what the cluster would receive, asks if on a terminal, and registers it. " +
        "Your credential for the member is used once, and never stored. Joining again changes nothing, or the mode.",
    )
    .argument("<NAME>", "the cluster's name, and that of its hub namespace")
    .option(
      "--mode <mode>",
      "push: the hub connects to the member; pull: berth agent connects to the hub; dual: either",
      syncMode,
      "Push",
    )
    .option(
      "--label <key=value>",
      "a label for Subscriptions to select; repeatable",
      (text: string, earlier: string[] = []) => [...earlier, text],
    )
    .option("--member-server <url>", "the member's address for the hub, if it is not yours")
    .option("--hub-server <url>", "the hub's address for the agent, if it is not yours")
    .option(
      "--agent-kubeconfig <file>",
      "where to write the agent's credential (default: NAME-agent.kubeconfig)",
    )
    .option("--again", "without a way to the member: NAME is a cluster that has joined before");
  runs(confirming(command), async () => (await import("../commands/join")).join, [
    "berth join oslo --context hub --member-context oslo --label env=prod",
    "berth join shop-17 --mode pull --hub-server https://hub.example:6443",
  ]);
}

export function addLeave(program: Command): void {
  const command = withHubOptions(program.command("leave"))
    .summary("Take a cluster out of the fleet")
    .description(
      "Shows what moves and what stays, asks if on a terminal, and revokes the cluster's credentials. " +
        "Its workloads keep running unless you choose otherwise.",
    )
    .argument("<CLUSTER>", "NAME or NAMESPACE/NAME")
    .addOption(
      new Option("--workloads <choice>", "what becomes of them (default: keep)").choices([
        "keep",
        "remove",
      ]),
    )
    .addOption(
      new Option("--detach", "stop waiting for a removal, and list what may remain").conflicts([
        "workloads",
        "cancel",
      ]),
    )
    .addOption(new Option("--cancel", "call a removal off").conflicts("workloads"))
    .option(
      "--timeout <seconds>",
      "how long to follow a removal, which goes on afterwards",
      wholeNumber(0),
      120,
    );
  runs(confirming(command), async () => (await import("../commands/leave")).leave, [
    "berth leave oslo",
    "berth leave oslo --workloads remove",
    "berth leave oslo --detach",
  ]);
}

export function addAgent(program: Command): void {
  const command = withMemberOptions(program.command("agent"))
    .summary("Run the agent of a Pull cluster")
    .description(
      "Delivers to one member and reports on it, over outbound connections to the hub. --kubeconfig is the " +
        "file that berth join wrote. In a pod, the member is the pod's own cluster unless you name another.",
    )
    .option(
      "--heartbeat <seconds>",
      "the time between reports; three missed ones make the cluster Unknown",
      wholeNumber(1, 3600),
      20,
    );
  runs(
    withMetricsOption(withWebhookOptions(command)),
    async () => (await import("../commands/agent")).agent,
    ["berth agent --kubeconfig oslo-agent.kubeconfig --member-kubeconfig ~/.kube/config"],
  );
}
