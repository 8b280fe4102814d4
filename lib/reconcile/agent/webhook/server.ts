import { randomBytes } from "node:crypto";
import { once } from "node:events";
import type { IncomingMessage, ServerResponse } from "node:http";
import { createServer } from "node:https";
import type { AddressInfo } from "node:net";
import { getStreamAsBuffer } from "get-stream";
import type { Logger } from "pino";
import { isExempt, podPatch } from "@/lib/engine/nodes/admission";
import { inBrackets, withoutBrackets } from "@/lib/model/address";
import { keyedDigest, sha256 } from "@/lib/model/digest";
import { messageOf } from "@/lib/model/errors";
import { type AnyObject, dig, isRecord } from "@/lib/model/object";

export interface WebhookSettings {
  /** By default, a free loopback port. */
  host?: string;
  port?: number;
  /** How members reach it. Without either, by the address on which it listens. */
  url?: string;
  service?: { namespace: string; name: string; port: number };
  /** How long a certificate lasts. It is renewed after a third of that. */
  certificateMs?: number;
}

/** Gives the pod as it should be created. `step` is the end of the path that was called. */
export type Admit = (step: string, pod: AnyObject) => AnyObject;

/** The `clientConfig` with which an API server calls one step. */
export type Route = (step: string) => { caBundle: string; url?: string; service?: object };

/** An API server takes objects of up to 3 MiB. */
const MOST_BYTES = 4 * 2 ** 20;
const MONTH_MS = 30 * 86_400_000;
const REQUEST_MS = 10_000;

/**
 * The one HTTPS server of a process. An API server presents no identity by default, so each member
 * gets a path that cannot be guessed, and any other path learns nothing.
 */
export class WebhookServer {
  private readonly secret = randomBytes(32).toString("hex");
  /** By the hash of the path's token, so that the time of a look-up says nothing about it. */
  private readonly members = new Map<string, Admit>();
  private listening?: Promise<{ ca: string; url: string }>;

  constructor(
    readonly settings: WebhookSettings,
    private readonly log: Logger,
    private readonly signal: AbortSignal,
  ) {}

  /** Answers for a member until `signal`. The first call starts the server. */
  async serve(member: string, admit: Admit, signal: AbortSignal): Promise<Route> {
    this.listening ??= this.listen().catch((error: unknown) => {
      this.listening = undefined;
      throw error;
    });
    const { ca, url } = await this.listening;
    signal.throwIfAborted();
    const token = keyedDigest(this.secret, member);
    const key = sha256(token);
    this.members.set(key, admit);
    signal.addEventListener(
      "abort",
      () => this.members.get(key) === admit && this.members.delete(key),
    );
    const { service } = this.settings;
    return (step) => {
      const path = `/${token}/${step}`;
      return {
        caBundle: btoa(ca),
        ...(service ? { service: { ...service, path } } : { url: url + path }),
      };
    };
  }

  private async listen(): Promise<{ ca: string; url: string }> {
    const { host = "127.0.0.1", port = 0, url, service, certificateMs = MONTH_MS } = this.settings;
    // An agent without pod policies is spared this library's memory.
    const { createAuthority } = await import("@/lib/kube/authority");
    const authority = await createAuthority("Berth webhook");
    const named = url ? withoutBrackets(new URL(url).hostname) : host;
    const hosts = [service ? `${service.name}.${service.namespace}.svc` : named];
    const server = createServer(
      {
        ...(await authority.issue(hosts, certificateMs)),
        handshakeTimeout: REQUEST_MS,
        headersTimeout: REQUEST_MS,
        requestTimeout: REQUEST_MS,
        // Longer than an API server keeps an idle connection, so that none closes under a request.
        keepAliveTimeout: 120_000,
      },
      (request, response) => void this.answer(request, response),
    );
    this.signal.throwIfAborted();
    await once(server.listen({ host, port, signal: this.signal }), "listening");
    // Members trust the authority, so they need not hear of a renewal.
    const renew = async (): Promise<void> =>
      server.setSecureContext(await authority.issue(hosts, certificateMs));
    const renewal = setInterval(() => void renew(), certificateMs / 3).unref();
    this.signal.addEventListener("abort", () => {
      clearInterval(renewal);
      server.closeAllConnections();
    });
    const own = `https://${inBrackets(host)}:${(server.address() as AddressInfo).port}`;
    this.log.info(`The admission webhook listens at ${own}.`);
    return { ca: authority.ca, url: url?.replace(/\/$/, "") ?? own };
  }

  private async answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const refuse = (status: number): void =>
      void response.writeHead(status, { connection: "close" }).end();
    const [token = "", step = ""] = (request.url?.split("?")[0] ?? "").split("/").slice(-2);
    const admit = this.members.get(sha256(token));
    if (!admit || request.method !== "POST") return refuse(404);
    if (Number(request.headers["content-length"]) > MOST_BYTES) return refuse(413);
    const asked = dig(await readJson(request).catch(() => undefined), "request");
    if (!isRecord(asked) || !isRecord(dig(asked, "object", "metadata"))) return refuse(400);
    const verdict = {
      uid: asked.uid,
      allowed: true,
      ...this.patchFor(asked, (pod) => admit(step, pod)),
    };
    response.setHeader("content-type", "application/json");
    response.end(
      JSON.stringify({
        apiVersion: "admission.k8s.io/v1",
        kind: "AdmissionReview",
        response: verdict,
      }),
    );
  }

  private patchFor(asked: Record<string, unknown>, admit: (pod: AnyObject) => AnyObject): object {
    const sent = asked.object as AnyObject;
    // A pod's body need not name its namespace.
    const pod = { ...sent, metadata: { ...sent.metadata, namespace: String(asked.namespace) } };
    try {
      const patch = isExempt(pod) ? [] : podPatch(pod, admit(pod));
      if (patch.length === 0) return {};
      return {
        patchType: "JSONPatch",
        patch: Buffer.from(JSON.stringify(patch)).toString("base64"),
      };
    } catch (error) {
      this.log.warn(`A pod was admitted unchanged: ${messageOf(error)}`);
      return {};
    }
  }
}

async function readJson(request: IncomingMessage): Promise<unknown> {
  return JSON.parse((await getStreamAsBuffer(request, { maxBuffer: MOST_BYTES })).toString());
}
