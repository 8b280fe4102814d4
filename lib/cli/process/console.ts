import { randomBytes } from "node:crypto";
import type { Logger } from "pino";
import type { Door } from "@/lib/http/door";
import { launchDoor } from "@/lib/http/launch-door";
import { startNext } from "@/lib/http/next-pages";
import { ConsoleServer, type Listening } from "@/lib/http/server";
import { TeamDoor, type TeamSettings } from "@/lib/http/team-door";
import type { KubeClient } from "@/lib/kube/client";
import { accountOf, Accounts } from "@/lib/service/accounts";
import type { RunningHub } from "@/lib/service/context";
import { SessionStore } from "@/lib/service/session-store";
import { DEFAULT_PORT } from "../flags/common";
import { callerOf } from "../hub";
import { type Lifetime, unlessStopped } from "./lifetime";
import { PACKAGE_ROOT } from "../package";

/** A launch token, and the client with which its holder acts on the hub. */
export interface User {
  token: string;
  hub: KubeClient;
}

export interface PendingConsole {
  url: string;
  port: number;
  /** Starts to answer. */
  open(door: Door, log: Logger): Promise<void>;
}

export function newToken(): string {
  return randomBytes(24).toString("base64url");
}

export function signInAddress(url: string, token: string): string {
  return `${url}/?token=${encodeURIComponent(token)}`;
}

export async function doorForTokens(running: RunningHub, users: User[]): Promise<Door> {
  const logins = users.map(async ({ token, hub }) => {
    if (hub !== running.fleet.hub) return { token, account: accountOf(running, hub) };
    const context = { ...running, caller: await callerOf(hub) };
    return { token, account: async () => context };
  });
  return launchDoor(await Promise.all(logins));
}

export async function doorForTeam(
  running: RunningHub,
  settings: TeamSettings,
  signal: AbortSignal,
): Promise<Door> {
  const sessions = await SessionStore.start(running.fleet.hub, signal);
  return new TeamDoor(settings, new Accounts(running), sessions);
}

/** Takes a port, and loads the pages while the caller gets the hub ready. */
export async function prepareConsole(
  life: Lifetime,
  { port, dev = false }: { port?: number; dev?: boolean },
  listening?: Listening,
): Promise<PendingConsole> {
  const server = new ConsoleServer(dev, listening);
  await listen(server, port);
  life.defer(() => server.close());
  const loading = startNext({ root: PACKAGE_ROOT, port: server.port, dev });
  loading.catch(life.fail);

  return {
    url: server.url,
    port: server.port,
    async open(door, log) {
      const onError = (err: unknown): void => log.error({ err }, "a request failed");
      server.open(await unlessStopped(life.signal, loading), { door, onError });
      life.defer(() => server.finish());
    },
  };
}

/** A port that was asked for must be free. The default one gives way. */
async function listen(server: ConsoleServer, port: number | undefined): Promise<void> {
  try {
    await server.listen(port ?? DEFAULT_PORT);
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code !== "EADDRINUSE") throw cause;
    if (port === undefined) return server.listen(0);
    throw new Error(`Port ${port} is in use. Pick another, or pass --port 0.`, { cause });
  }
}
