import { existsSync } from "node:fs";
import { join } from "node:path";
import { destination } from "pino";
import { request } from "undici";
import { getSession } from "@/lib/contract/session";
import { counted } from "@/lib/model/wording";
import { connect } from "@/lib/sandbox/access";
import { type Folder, folderAt } from "@/lib/sandbox/folder";
import { registerSimulated } from "@/lib/sandbox/hub";
import { serveOwnCharts } from "@/lib/sandbox/repositories/own-charts";
import { MOST_MEMBERS, type Sandbox, startSandbox } from "@/lib/sandbox/sandbox";
import { doorForTokens, prepareConsole, signInAddress } from "../process/console";
import { applyDemo, awaitMembers, awaitSimulated } from "../sandbox/demo";
import { UsageError } from "../exit";
import { callerOf } from "../hub";
import { type Lifetime, runUntilStopped, unlessStopped } from "../process/lifetime";
import { createLog } from "../process/log";
import { indent, table } from "../output/layout";
import { print, quiet, strong, tell } from "../output/terminal";
import { PACKAGE_ROOT } from "../package";
import { type FailoverFlags, failoverSettingsOf } from "../flags/failover";
import { startHub } from "../process/running-hub";
import { PULL_MEMBER, startSandboxAgent, startSimulator } from "../sandbox/agents";
import {
  defaultSandboxDir,
  loadState,
  type Ready,
  removeReady,
  removeStaleReady,
  saveState,
  writeReady,
} from "../sandbox/state";

interface SandboxFlags extends FailoverFlags {
  dir?: string;
  members: number;
  simulate: number;
  empty?: boolean;
  port?: number;
  dev?: boolean;
}

const MOST_SIMULATED = 10_000;

export function sandbox(flags: SandboxFlags): Promise<never> {
  if (flags.members > MOST_MEMBERS)
    throw new UsageError(`--members takes at most ${MOST_MEMBERS}.`);
  if (flags.simulate > MOST_SIMULATED)
    throw new UsageError(`--simulate takes at most ${MOST_SIMULATED}.`);
  const folder = folderAt(flags.dir ?? defaultSandboxDir(flags.dev));
  return runUntilStopped((life) => start(life, folder, flags));
}

async function start(life: Lifetime, folder: Folder, flags: SandboxFlags): Promise<void> {
  const { signal } = life;
  await removeStaleReady(folder);
  const site = await prepareConsole(life, flags);
  const clusters = await startSandbox({
    dir: folder.root,
    members: flags.members,
    pull: flags.empty ? undefined : PULL_MEMBER,
    signal,
    onProgress,
  });
  life.defer(() => clusters.stop());
  life.defer(() => removeReady(folder));
  void clusters.failed.then(life.fail);

  const state = await loadState(folder);
  const { token, reviewerToken } = state;
  const log = createLog(destination({ dest: join(folder.logs, "berth.log"), append: false }));
  const hub = connect(clusters.hub);
  const reviewer = connect({ ...clusters.hub, token: clusters.users.reviewer.token });
  life.defer(() => Promise.all([hub.close(), reviewer.close()]));

  const charts = await serveOwnCharts(folder, join(PACKAGE_ROOT, "examples", "charts"), hub);
  life.defer(() => charts.close());

  if (flags.simulate > 0) onProgress(`Registering ${counted(flags.simulate, "simulated cluster")}`);
  const simulated = await unlessStopped(signal, registerSimulated(hub, flags.simulate));
  if (simulated > 0) startSimulator(life, clusters, folder);

  // One process at a time has the folder, so the name is safe.
  const running = await startHub(life, hub, log, { replica: "sandbox" }, failoverSettingsOf(flags));
  await startSandboxAgent(life, hub, clusters, folder);
  const users = [
    { token, hub },
    { token: reviewerToken, hub: reviewer },
  ];
  await site.open(await doorForTokens(running, users), log);
  const context = { ...running, caller: await callerOf(hub) };
  await awaitMembers(
    context,
    clusters.members.map(({ name }) => name),
    signal,
  );
  if (!state.hasStarted) await awaitSimulated(context, signal);
  if (!state.hasStarted && !flags.empty && flags.members > 0) {
    onProgress("Applying the demo");
    await applyDemo(context, charts.url, signal);
  }

  const ready = { url: site.url, token, reviewerToken };
  await unlessStopped(signal, requireAnswer(ready));
  await saveState(folder, { ...state, hasStarted: true });
  await writeReady(folder, ready);
  greet(ready, { ...clusters, simulated }, folder, charts.url);
}

function onProgress(message: string): void {
  tell([[quiet(message)]]);
}

async function requireAnswer({ url, token }: Ready): Promise<void> {
  const headers = { authorization: `Bearer ${token}` };
  const { statusCode, body } = await request(url + getSession.path, { headers });
  const text = await body.text();
  if (statusCode !== 200)
    throw new Error(`The console answers ${statusCode}: ${text.slice(0, 300)}`);
}

function greet(
  { url, token, reviewerToken }: Ready,
  clusters: Sandbox & { simulated: number },
  folder: Folder,
  charts: string,
): void {
  // A browser keeps cookies by host name, so under two names both users can be signed in at once.
  const reviewerUrl = url.replace("127.0.0.1", "localhost");
  const kubeconfig = shellWord(clusters.kubeconfig);
  const kubectl = `${shellWord(clusters.programs.kubectl)} --kubeconfig ${kubeconfig}`;
  // By its path: outside the checkout, `npx berth` would fetch some other package of that name.
  const berth = join(PACKAGE_ROOT, "dist", "berth.js");
  const look = clusters.members.length > 0 ? "--context member-1 get pods -A" : "get crds";
  const rows = table([
    ["Console", strong(signInAddress(url, token))],
    ["As reviewer", signInAddress(reviewerUrl, reviewerToken)],
    ["kubectl", `${kubectl} ${look}`],
    ...(existsSync(berth)
      ? [["berth", `${shellWord(berth)} status --kubeconfig ${kubeconfig}`]]
      : []),
    ["Charts", charts],
    ["State", folder.root],
  ]);
  const fleet = `a hub and ${counted(clusters.members.length, "member")}`;
  print([
    [],
    [strong("Berth is ready"), `: ${fleet}, real but for their simulated kubelets.`],
    ...(clusters.simulated > 0
      ? [[`It also has ${counted(clusters.simulated, "simulated cluster")}, with no API server.`]]
      : []),
    [],
    ...indent(rows),
    [],
    [quiet("Ctrl-C stops it all. The next start carries on from here.")],
  ]);
}

function shellWord(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
