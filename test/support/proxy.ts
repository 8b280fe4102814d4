import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { Agent, request as httpsRequest } from "node:https";
import type { AddressInfo } from "node:net";
import { tokenKubeconfig } from "@/lib/kube/kubeconfig-text";
import { until } from "@/lib/kube/until";
import type { ClusterAccess } from "@/lib/sandbox/access";

export interface Request {
  method: string;
  /** Without the query. */
  path: string;
}

/** Answer with an HTTP status, never answer, or break the connection. Undefined lets it pass. */
export type Fault = number | "hang" | "drop" | undefined;

export type Proxy = Awaited<ReturnType<typeof startProxy>>;

/** A loopback proxy in front of a real API server, which records requests and can fail some. */
export async function startProxy(target: ClusterAccess) {
  const agent = new Agent({ ca: target.ca, keepAlive: true });
  const requests: Request[] = [];
  const watches = new Map<ServerResponse, Request>();
  const hanging = new Set<ServerResponse>();
  let faultFor: (request: Request) => Fault = () => undefined;

  const server = createServer((incoming, response) => {
    const url = new URL(incoming.url ?? "/", target.server);
    const request = { method: incoming.method ?? "GET", path: url.pathname };
    requests.push(request);
    response.once("close", () => [watches, hanging].forEach((open) => open.delete(response)));

    const fault = faultFor(request);
    if (fault === "hang") return void hanging.add(response);
    if (fault === "drop") return void response.destroy();
    if (fault) return refuse(response, fault);
    if (url.searchParams.has("watch")) watches.set(response, request);
    forward(incoming, response, new URL(url.pathname + url.search, target.server), agent);
  });
  // A connection that the proxy closed for being idle would look like a fault of the cluster.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  const access = { ...target, server: `http://127.0.0.1:${port}` };

  return {
    /** For `connect`, or for a Push Secret. */
    access,
    /** All so far, oldest first. */
    requests,
    untilRequests: (count: number) =>
      until("requests to arrive", { patienceMs: 120_000 }, async () => requests.length >= count),
    /** Fails requests from now on, and breaks the open watches that would fail. */
    fail(rule: (request: Request) => Fault) {
      faultFor = rule;
      for (const [response, request] of watches) if (rule(request)) response.destroy();
    },
    /** Like `fail`, but leaves the open watches that the rule picks open and mute, as a dead link does. */
    stall(rule: (request: Request) => boolean) {
      faultFor = (request) => (rule(request) ? "hang" : undefined);
      for (const [response, request] of watches) {
        if (!rule(request)) continue;
        response.socket?.cork();
        hanging.add(response);
      }
    },
    /** Lets everything pass again. What was left hanging is broken off. */
    heal() {
      faultFor = () => undefined;
      for (const response of hanging) response.destroy();
    },
    writeKubeconfig: (file: string) => writeFile(file, tokenKubeconfig([access]), { mode: 0o600 }),
    async close() {
      const closed = once(server.close(), "close");
      server.closeAllConnections();
      agent.destroy();
      await closed;
    },
  };
}

/** A rule that fails the lists and watches of one kind. */
export function listing(plural: string, fault: Fault) {
  return ({ method, path }: Request) =>
    method === "GET" && path.endsWith(`/${plural}`) ? fault : undefined;
}

function forward(incoming: IncomingMessage, response: ServerResponse, url: URL, agent: Agent) {
  const headers = { ...incoming.headers, host: url.host };
  const upstream = httpsRequest(url, { method: incoming.method, headers, agent }, (answer) => {
    response.writeHead(answer.statusCode ?? 502, answer.headers).flushHeaders();
    answer.on("error", () => response.destroy()).pipe(response);
  });
  upstream.on("error", () => response.destroy());
  response.once("close", () => response.writableFinished || upstream.destroy());
  incoming.pipe(upstream);
}

function refuse(response: ServerResponse, code: number) {
  const message = `the proxy answers ${code}`;
  response.writeHead(code, { "content-type": "application/json" });
  response.end(JSON.stringify({ kind: "Status", status: "Failure", code, message }));
}
