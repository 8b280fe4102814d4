import { createSecureContext } from "node:tls";
import { isDeepStrictEqual } from "node:util";
import { Agent, type Dispatcher, ProxyAgent } from "undici";
import { barTo } from "@/lib/model/address";
import { messageOf } from "@/lib/model/errors";
import { isRecord } from "@/lib/model/object";
import { checkedLookup } from "./checked-lookup";
import type { Connection, Credentials } from "./connection";
import { errorFromStatus, KubeError, type Status } from "./errors";

export interface Call {
  method?: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  path: string;
  query?: Record<string, string | undefined>;
  body?: unknown;
  contentType?: string;
  accept?: string;
  signal?: AbortSignal;
  /** A watch: it holds its connection, so it stays out of the pool that writes share. */
  stream?: boolean;
}

interface Session extends Credentials {
  calls: Dispatcher;
  streams: Dispatcher;
}

const CREDENTIAL_LIFETIME_MS = 60_000;
const ANSWER_TIMEOUT_MS = 30_000;
const CONNECTIONS = 32;
/** Longer than between two heartbeats, and shorter than the minute after which load balancers hang up. */
const KEEP_ALIVE_MS = 30_000;

/** HTTP to one API server. Objects travel as plain JSON: typed serializers drop fields. */
export class Transport {
  private session?: Promise<Session>;
  private latest?: Session;
  private renewAt = 0;
  private closed = false;

  constructor(private readonly connection: Connection) {}

  /** Resolves to the body of a successful answer; anything else is a KubeError. */
  async send(call: Call): Promise<Dispatcher.ResponseData["body"]> {
    const response = await this.answerOf(this.dispatch(call));
    if (response.statusCode < 300) return response.body;
    if (response.statusCode === 401) this.renewAt = 0;

    const text = await this.answerOf(response.body.text());
    const status = statusIn(text);
    // A gateway that has lost its API server says 404 too, which must not pass for "no such object".
    // The server's own 404 for a group that it does not serve has no Status, but has this header.
    if (response.statusCode === 404 && !("kind" in status) && !response.headers["audit-id"])
      throw this.noAnswer(new Error("something in its place says HTTP 404"));
    throw errorFromStatus(status, response.statusCode);
  }

  /** Like `send`, for the whole body. An answer that breaks off counts as none. */
  async read(call: Call): Promise<string> {
    return this.answerOf((await this.send(call)).text());
  }

  async close(): Promise<void> {
    this.closed = true;
    const session = await this.session?.catch(() => undefined);
    await Promise.all([session?.calls.destroy(), session?.streams.destroy()]);
  }

  private answerOf<T>(pending: Promise<T>): Promise<T> {
    return pending.catch((cause: unknown) => {
      throw this.noAnswer(cause);
    });
  }

  private noAnswer(cause: unknown): KubeError {
    const message = `${this.connection.server} did not answer: ${messageOf(cause)}`;
    return new KubeError(message, 0, "Unreachable", [], { cause });
  }

  private async dispatch(call: Call): Promise<Dispatcher.ResponseData> {
    if (this.closed) throw new Error("the connection is closed");
    const server = new URL(this.connection.server);
    const bar = !this.connection.isOwn && barTo(server);
    if (bar) throw new Error(bar);
    const session = await this.currentSession();
    const query = Object.entries(call.query ?? {}).filter(([, value]) => value !== undefined);
    const search = query.length > 0 ? `?${new URLSearchParams(query as string[][])}` : "";
    return (call.stream ? session.streams : session.calls).request({
      origin: server.origin,
      path: server.pathname.replace(/\/$/, "") + call.path + search,
      method: call.method ?? "GET",
      headers: {
        ...session.headers,
        "user-agent": "berth",
        accept: call.accept ?? "application/json",
        "content-type": call.contentType ?? "application/json",
      },
      body: call.body === undefined ? undefined : JSON.stringify(call.body),
      signal: call.signal,
      headersTimeout: ANSWER_TIMEOUT_MS,
      bodyTimeout: call.stream ? 0 : ANSWER_TIMEOUT_MS,
    });
  }

  /** Parallel calls share one renewal, or each would start a credential plugin of its own. */
  private currentSession(): Promise<Session> {
    if (!this.session || Date.now() >= this.renewAt) {
      this.renewAt = Date.now() + CREDENTIAL_LIFETIME_MS;
      this.session = this.renew();
      this.session.catch(() => (this.renewAt = 0));
    }
    return this.session;
  }

  private async renew(): Promise<Session> {
    const { headers, tls } = await this.connection.credentials();
    const old = this.latest;
    if (old && isDeepStrictEqual(old.tls, tls)) return (this.latest = { ...old, headers });
    void Promise.allSettled([old?.calls.close(), old?.streams.close()]);
    return (this.latest = {
      headers,
      tls,
      calls: this.pool(tls, CONNECTIONS),
      streams: this.pool(tls, null),
    });
  }

  private pool(tls: Credentials["tls"], connections: number | null): Dispatcher {
    const { proxy: uri, isOwn } = this.connection;
    const options = { connections, keepAliveTimeout: KEEP_ALIVE_MS };
    // Or each connection would parse the certificates again.
    const shared = { ...tls, secureContext: createSecureContext(tls) };
    return uri
      ? new ProxyAgent({ uri, requestTls: shared, ...options })
      : new Agent({
          connect: { ...shared, lookup: isOwn ? undefined : checkedLookup },
          ...options,
        });
  }
}

/** A gateway in front of the server answers in its own way, whatever content type it names. */
function statusIn(text: string): Status {
  const plain = { message: text.trim().slice(0, 500) || undefined };
  try {
    const status: unknown = JSON.parse(text);
    return isRecord(status) && status.kind === "Status" ? status : plain;
  } catch {
    return plain;
  }
}
