import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import type { Endpoint } from "@/lib/contract/endpoint";
import type { Fleet } from "@/lib/fleet/fleet";
import { ConsoleServer } from "@/lib/http/server";
import { TeamDoor, type TeamSettings } from "@/lib/http/team-door";
import { Accounts } from "@/lib/service/accounts";
import { SessionStore } from "@/lib/service/session-store";
import { ROOT } from "./cli";
import { helm } from "./fleet";

export async function allEndpoints(): Promise<Endpoint[]> {
  const files = readdirSync(`${ROOT}/lib/contract`).filter((file) => !file.includes(".test."));
  const modules = await Promise.all(files.map((file) => import(`${ROOT}/lib/contract/${file}`)));
  return modules
    .flatMap((module) => Object.values<Endpoint>(module))
    .filter((each) => each?.method);
}

/** Every handler that a file under app/ exports, so that a new one cannot escape a test. */
export async function allRoutes() {
  const files = readdirSync(join(ROOT, "app"), { recursive: true }) as string[];
  const routes = files
    .filter((file) => /(^|\/)route\.\w+$/.test(file))
    .map(async (file) =>
      Object.entries(await import(join(ROOT, "app", file)))
        .filter(([method]) => /^[A-Z]+$/.test(method))
        .map(([method, handle]) => ({
          method,
          path: dirname(`/${file}`).replace(/\[(\w+)\]/g, ":$1"),
          handle: handle as (request: Request, segment: object) => Promise<Response>,
        })),
    );
  return (await Promise.all(routes)).flat();
}

/** Stands in for Next, which needs a build. It has the real routes, and no pages. */
async function routesOnly() {
  const routes = (await allRoutes()).sort(
    (a, b) => a.path.split(":").length - b.path.split(":").length,
  );
  return {
    async handle(request, response) {
      const url = new URL(request.url, "http://berth");
      const [found] = routes.flatMap(({ method, path, handle }) => {
        const match = new RegExp(`^${path.replace(/:(\w+)/g, "(?<$1>[^/]+)")}$`).exec(url.pathname);
        return match && method === request.method ? { handle, params: { ...match.groups } } : [];
      });
      if (!found) return void response.end("a page");
      const { method, headers } = request;
      const body = method === "POST" ? Readable.toWeb(request) : undefined;
      const init = { method, headers, body, duplex: "half" };
      const answer = await found.handle(new Request(url, init), { params: found.params });
      response.writeHead(answer.status, [...answer.headers].flat());
      await pipeline(Readable.fromWeb(answer.body), response).catch(() => undefined);
    },
    upgrade: (_, socket) => socket.destroy(),
  };
}

/** A console in team mode, in this process. Routes go through the one that was started last. */
export async function startTeamConsole(fleet: Fleet, settings: Partial<TeamSettings> = {}) {
  const stop = new AbortController();
  const server = new ConsoleServer(false);
  await server.listen(0);
  const { url } = server;
  const door = new TeamDoor(
    { publicUrl: new URL(url), behindProxy: false, sessionSeconds: 3600, ...settings },
    new Accounts({ fleet, helm }),
    await SessionStore.start(fleet.hub, stop.signal),
  );
  server.open(await routesOnly(), { door, onError: (error) => console.error(error) });

  function send(
    user: { token: string } | undefined,
    to: { method: string; path: string },
    input = {},
  ) {
    const { method, path } = to;
    const address = url + path.replace(/:(\w+)/g, (_, name) => input[name] ?? "any");
    return fetch(method === "GET" ? `${address}?${new URLSearchParams(input)}` : address, {
      method,
      headers: user && { authorization: `Bearer ${user.token}` },
      body: method === "GET" ? undefined : JSON.stringify(input),
      signal: stop.signal,
    });
  }
  return {
    url,
    send,
    async call(...request: Parameters<typeof send>) {
      const response = await send(...request);
      return { status: response.status, body: await response.json() };
    },
    close() {
      stop.abort();
      server.close();
    },
  };
}
export type TeamConsole = Awaited<ReturnType<typeof startTeamConsole>>;
