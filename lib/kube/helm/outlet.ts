import { once } from "node:events";
import { createServer, type IncomingMessage, request, type ServerResponse } from "node:http";
import { type AddressInfo, connect } from "node:net";
import { type Duplex, pipeline } from "node:stream";
import { barTo, withoutBrackets } from "@/lib/model/address";
import { checkedLookup as lookup } from "../checked-lookup";

export interface Outlet {
  env: Record<string, string>;
  close(): void;
}

/**
 * A proxy for one run of helm, which fetches whatever a chart's schema refers to. Through it, each of
 * those addresses, and each redirect, meets the rule for addresses that users supply.
 */
export async function startOutlet(cluster?: string): Promise<Outlet> {
  const server = createServer(forward).on("connect", tunnel);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const proxy = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    env: { HTTP_PROXY: proxy, HTTPS_PROXY: proxy, NO_PROXY: cluster ? new URL(cluster).host : "" },
    close: () => void server.close(),
  };
}

function allowed(address: string): URL | undefined {
  const url = URL.parse(address);
  return url && !barTo(url) ? url : undefined;
}

function forward(asked: IncomingMessage, response: ServerResponse): void {
  const url = allowed(asked.url ?? "");
  if (url?.protocol !== "http:") return void response.writeHead(403).end();
  request(url, { lookup }, (answer) =>
    pipeline(answer, response.writeHead(answer.statusCode ?? 502, answer.headers), () => undefined),
  )
    .on("error", () => response.destroy())
    .end();
}

function tunnel(asked: IncomingMessage, socket: Duplex): void {
  socket.on("error", () => socket.destroy());
  const url = allowed(`https://${asked.url}`);
  if (!url) return void socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
  const host = withoutBrackets(url.hostname);
  const onward = connect({ host, port: Number(url.port || 443), lookup }, () =>
    socket.write("HTTP/1.1 200 OK\r\n\r\n"),
  );
  pipeline(socket, onward, socket, () => undefined);
}
