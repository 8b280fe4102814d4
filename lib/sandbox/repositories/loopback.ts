import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { createServer as createTlsServer } from "node:https";
import type { AddressInfo } from "node:net";
import type { Login } from "@/lib/model/chart";

export interface Reply {
  status: number;
  headers?: Record<string, string>;
  body?: string | Buffer;
}

export type Handler = (url: URL, authorization: string | undefined) => Reply;

export interface Listening {
  /** Without a slash at its end. */
  url: string;
  port: number;
  close(): Promise<void>;
}

export function isLogin(authorization: string | undefined, { username, password }: Login): boolean {
  return authorization === `Basic ${Buffer.from(`${username}:${password}`).toString("base64")}`;
}

/** Serves GET and HEAD on loopback. */
export async function listenOnLoopback(
  handle: Handler,
  { port = 0, tls }: { port?: number; tls?: { key: string; cert: string } } = {},
): Promise<Listening> {
  let url = "";
  const listener = (request: IncomingMessage, response: ServerResponse): void => {
    const { method, headers, url: path = "/" } = request;
    let reply: Reply = { status: 405 };
    if (method === "GET" || method === "HEAD")
      reply = URL.canParse(url + path)
        ? handle(new URL(url + path), headers.authorization)
        : { status: 400 };
    const { status, body = "" } = reply;
    response.writeHead(status, { ...reply.headers, "content-length": Buffer.byteLength(body) });
    response.end(body);
  };
  const server = tls ? createTlsServer(tls, listener) : createServer(listener);
  await once(server.listen(port, "127.0.0.1"), "listening");
  const bound = (server.address() as AddressInfo).port;
  url = `${tls ? "https" : "http"}://127.0.0.1:${bound}`;
  return {
    url,
    port: bound,
    async close() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}
