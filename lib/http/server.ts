import { once } from "node:events";
import {
  createServer,
  type IncomingMessage,
  type Server,
  type ServerResponse,
  STATUS_CODES,
} from "node:http";
import { createServer as createTlsServer } from "node:https";
import type { AddressInfo } from "node:net";
import type { Duplex } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { EVENTS_PATH } from "@/lib/contract/session";
import { inBrackets } from "@/lib/model/address";
import { type Door, reportError, share, type Shared } from "./door";
import { gate } from "./gate";
import { CONTENT_POLICY, contentPolicy, FIXED_HEADERS } from "./security-headers";

export interface Listening {
  host: string;
  /** Reads the certificate and its key. It is called again from time to time, since they get renewed. */
  tls?: () => { cert: Buffer; key: Buffer };
}

const TLS_RELOAD_MS = 60_000;
const FINISH_MS = 5000;

function serverFor({ tls }: Listening): Server {
  if (!tls) return createServer();
  const server = createTlsServer(tls());
  const reload = setInterval(() => {
    try {
      server.setSecureContext(tls());
    } catch (error) {
      reportError(error);
    }
  }, TLS_RELOAD_MS).unref();
  return server.once("close", () => clearInterval(reload));
}

export interface Pages {
  handle(request: IncomingMessage, response: ServerResponse): Promise<void>;
  upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): void;
}

/** The console's HTTP server. The gate sees every request. */
export class ConsoleServer {
  private readonly server: Server;
  private readonly unfinished = new Set<Promise<unknown>>();
  private readonly opened: Promise<{ pages: Pages; door: Door }>;
  private admit: (site: { pages: Pages; door: Door }) => void = () => undefined;

  /** `dev` loosens the content policy, as Next's development mode needs. */
  constructor(
    dev: boolean,
    private readonly listening: Listening = { host: "127.0.0.1" },
  ) {
    this.server = serverFor(listening);
    this.opened = new Promise((resolve) => (this.admit = resolve));
    this.server.on("request", (request, response) => {
      // Next takes the nonce for its own scripts from the request.
      const policy = (request.headers[CONTENT_POLICY] = contentPolicy(dev));
      response.setHeaders(FIXED_HEADERS).setHeader(CONTENT_POLICY, policy);
      if (!request.url?.startsWith(EVENTS_PATH)) this.follow(response);
      this.answer(request, response).catch((error: unknown) => {
        reportError(error);
        response.destroy();
      });
    });
    this.server.on("upgrade", (request, socket, head) => {
      socket.on("error", () => socket.destroy());
      void this.upgrade(request, socket, head);
    });
  }

  get port(): number {
    return (this.server.address() as AddressInfo).port;
  }

  get url(): string {
    const { host, tls } = this.listening;
    return `http${tls ? "s" : ""}://${inBrackets(host)}:${this.port}`;
  }

  /** Takes the port at once, so that a clash shows early. Requests wait until `open`. */
  async listen(port: number): Promise<void> {
    this.server.listen(port, this.listening.host);
    await once(this.server, "listening");
  }

  open(pages: Pages, shared: Shared): void {
    share(shared);
    this.admit({ pages, door: shared.door });
  }

  /** Takes no new connection, and waits a while for the answers that are under way. */
  async finish(): Promise<void> {
    this.server.close();
    await Promise.race([Promise.all(this.unfinished), sleep(FINISH_MS, undefined, { ref: false })]);
  }

  /** Event streams never end by themselves, so connections are cut. */
  close(): void {
    this.server.close();
    this.server.closeAllConnections();
  }

  private follow(response: ServerResponse): void {
    const ended = new Promise((resolve) => response.once("close", resolve));
    this.unfinished.add(ended);
    void ended.then(() => this.unfinished.delete(ended));
  }

  private async answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { pages, door } = await this.opened;
    const answer = await gate(door, request);
    if (door.originAt(request.headers.host ?? "")?.startsWith("https:"))
      response.setHeader("strict-transport-security", "max-age=31536000");
    if (answer) response.writeHead(answer.status, answer.headers).end(answer.body);
    else await pages.handle(request, response);
  }

  private async upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): Promise<void> {
    const { pages, door } = await this.opened;
    const answer = await gate(door, request);
    if (answer) refuseUpgrade(socket, answer.status);
    else pages.upgrade(request, socket, head);
  }
}

export function refuseUpgrade(socket: Duplex, status: number): void {
  const statusLine = `HTTP/1.1 ${status} ${STATUS_CODES[status]}`;
  socket.end(`${statusLine}\r\nconnection: close\r\ncontent-length: 0\r\n\r\n`, () =>
    socket.destroy(),
  );
}
