import { createHash } from "node:crypto";
import { type Dispatcher, EnvHttpProxyAgent, interceptors, request } from "undici";
import type { Login } from "@/lib/model/chart";
import { messageOf } from "@/lib/model/errors";

const LARGEST_BYTES = 100 * 1024 * 1024;
const PATIENCE_MS = 120_000;

/** The repository has answered that it has no such chart. Any other failure leaves that unknown. */
export class NoSuchChart extends Error {
  override readonly name = "NoSuchChart";
}

export interface Answer {
  status: number;
  headers: Dispatcher.ResponseData["headers"];
  body: Buffer;
}

/** One chart in one repository. */
export interface Shelf {
  versions(): Promise<string[]>;
  archive(version: string): Promise<Buffer>;
}

let dispatcher: Dispatcher | undefined;

/** TLS is verified. A redirect to another origin does not take `authorization` along. */
export async function download(url: URL, headers: Record<string, string> = {}): Promise<Answer> {
  dispatcher ??= new EnvHttpProxyAgent({
    headersTimeout: 20_000,
    bodyTimeout: 30_000,
    maxResponseSize: LARGEST_BYTES,
  }).compose(interceptors.redirect({ maxRedirections: 5 }));
  try {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    const answer = await request(url, { dispatcher, headers, signal, reset: true });
    const body = Buffer.from(await answer.body.arrayBuffer());
    return { status: answer.statusCode, headers: answer.headers, body };
  } catch (cause) {
    throw new Error(`${url.origin} did not answer: ${messageOf(cause)}`, { cause });
  }
}

/** No error quotes the answer's body, in which a server may repeat the login. */
export function bodyOf({ status, body }: Answer, url: URL): Buffer {
  if (status === 200) return body;
  const address = url.origin + url.pathname;
  if (status === 404) throw new NoSuchChart(`${address} does not exist`);
  const hint = status === 401 || status === 403 ? ", so check chartPullSecret" : "";
  throw new Error(`${address} answered with HTTP ${status}${hint}`);
}

export function basic(login: Login | undefined): Record<string, string> {
  if (!login) return {};
  const pair = Buffer.from(`${login.username}:${login.password}`).toString("base64");
  return { authorization: `Basic ${pair}` };
}

export function checked(archive: Buffer, digest: string | undefined): Buffer {
  const actual = createHash("sha256").update(archive).digest("hex");
  if (!digest || digest.replace(/^sha256:/, "") === actual) return archive;
  throw new Error("the chart's archive does not match the checksum that its repository gives");
}
