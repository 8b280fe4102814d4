import { once } from "node:events";
import {
  createServer,
  type IncomingMessage,
  type Server,
  type ServerResponse,
  STATUS_CODES,
} from "node:http";
import type { AddressInfo } from "node:net";
import type { Duplex } from "node:stream";
import { gate, securityHeaders } from "./gate";
import { reportError, share, type Shared } from "./logins";

const HOST = "127.0.0.1";

export interface Pages {
  handle(request: IncomingMessage, response: ServerResponse): Promise<void>;
  upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): void;
}

/** The console's HTTP server. It listens on loopback only, and the gate sees every request. */
export class ConsoleServer {
  private readonly server: Server = createServer();
  private readonly pages: Promise<Pages>;
  private admit: (pages: Pages) => void = () => undefined;

  /** `dev` loosens the content policy, as Next's development mode needs. */
  constructor(dev: boolean) {
    this.pages = new Promise((resolve) => (this.admit = resolve));
    const headers = securityHeaders(dev);
    this.server.on("request", (request, response) => {
      for (const [name, value] of headers) response.setHeader(name, value);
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
    return `http://${HOST}:${this.port}`;
  }

  /** Takes the port at once, so that a clash shows early. Requests wait until `open`. */
  async listen(port: number): Promise<void> {
    this.server.listen(port, HOST);
    await once(this.server, "listening");
  }

  open(pages: Pages, shared: Shared): void {
    share(shared);
    this.admit(pages);
  }

  /** Event streams never end by themselves, so connections are cut. */
  close(): void {
    this.server.close();
    this.server.closeAllConnections();
  }

  private async answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const pages = await this.pages;
    const answer = gate(request);
    if (answer) response.writeHead(answer.status, answer.headers).end(answer.body);
    else await pages.handle(request, response);
  }

  private async upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): Promise<void> {
    const pages = await this.pages;
    const answer = gate(request);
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
