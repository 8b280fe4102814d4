import { access, constants, readFile, stat } from "node:fs/promises";
import { dirname } from "node:path";
import { type Joining, joining } from "@/lib/contract/membership";
import { AGENT_HEADING } from "@/lib/kube/kubeconfig-text";
import { writePrivateFile } from "@/lib/sandbox/private-file";
import { joinCluster, previewJoin } from "@/lib/service/join";
import { requireConsent, show } from "../confirm";
import { EXIT, type Exit, UsageError } from "../exit";
import type { ConfirmFlags, MemberFlags } from "../flags/common";
import { loadContext, withHub } from "../hub";
import { openKubeconfig } from "../kubeconfig";
import { joinedLines, joinLines } from "../output/membership";
import { print, printJson } from "../output/terminal";

interface JoinFlags extends ConfirmFlags, MemberFlags, Pick<Joining, "memberServer" | "hubServer"> {
  mode: Joining["mode"];
  label?: string[];
  again?: boolean;
  agentKubeconfig?: string;
}

export async function join(flags: JoinFlags, [name = ""]: string[]): Promise<Exit> {
  const { mode, memberServer, hubServer, again, memberKubeconfig, memberContext } = flags;
  const labels = Object.fromEntries((flags.label ?? []).map(readLabel));
  const input = joining.parse({ name, mode, labels, memberServer, hubServer, again });
  const isNamed = Boolean(memberKubeconfig || memberContext);
  if (!isNamed && mode !== "Pull")
    throw new UsageError("Name the member with --member-kubeconfig or --member-context.");
  const file = mode === "Push" ? undefined : (flags.agentKubeconfig ?? `${name}-agent.kubeconfig`);
  if (file) await requireRoomFor(file);
  const choice = { kubeconfig: memberKubeconfig ?? flags.kubeconfig, context: memberContext };
  const member = isNamed ? await openKubeconfig(choice) : undefined;

  return withHub(flags, async ({ client }) => {
    const context = await loadContext(client);
    show(flags, joinLines(await previewJoin(context, input, member), flags));
    await requireConsent(flags, `Join ${name}?`);
    const { agentKubeconfig, ...result } = await joinCluster(context, input, member);
    if (file && agentKubeconfig) await writePrivateFile(file, agentKubeconfig);
    if (flags.output === "json") printJson({ ...result, agentKubeconfigFile: file });
    else print(joinedLines(result, file));
    return EXIT.done;
  });
}

function readLabel(text: string): [string, string] {
  const [, key, value] = /^([^=]+)=(.*)$/.exec(text) ?? [];
  if (!key || value === undefined) throw new UsageError(`--label takes KEY=VALUE, not ${text}.`);
  return [key, value];
}

/** Asked before the join, which would otherwise be done and its credential lost. */
async function requireRoomFor(file: string): Promise<void> {
  const present = await stat(file).catch(() => undefined);
  const isWritable = await access(dirname(file), constants.W_OK).then(
    () => true,
    () => false,
  );
  if (present?.isDirectory() || !isWritable)
    throw new UsageError(`${file} cannot be written. Name another file with --agent-kubeconfig.`);
  const text = present?.isFile() && (await readFile(file, "utf8"));
  if (text && !text.startsWith(AGENT_HEADING))
    throw new UsageError(
      `${file} would be overwritten, and is not an agent's credential. Name another with --agent-kubeconfig.`,
    );
}
