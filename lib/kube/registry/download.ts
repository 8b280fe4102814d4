import { getStreamAsBuffer, MaxBufferError } from "get-stream";
import { Agent, type Dispatcher, EnvHttpProxyAgent, request } from "undici";
import { barTo, isLoopback } from "@/lib/model/address";
import type { Login } from "@/lib/model/chart";
import { messageOf } from "@/lib/model/errors";
import { base64 } from "../base64";
import { checkedLookup } from "../checked-lookup";

const LARGEST_BYTES = 100 * 1024 * 1024;
const PATIENCE_MS = 120_000;
const MOST_REDIRECTS = 5;
const REDIRECTS = [301, 302, 303, 307, 308];

export interface Answer {
  status: number;
  headers: Dispatcher.ResponseData["headers"];
  body: Buffer;
  /** It comes from another origin than was asked. */
  isForeign: boolean;
}

export interface Limits {
  largestBytes?: number;
  signal?: AbortSignal;
}

type Headers = Record<string, string>;

const OPTIONS = { headersTimeout: 20_000, bodyTimeout: 30_000, connect: { lookup: checkedLookup } };
let direct: Dispatcher | undefined;
let proxied: Dispatcher | undefined;

/** Loopback gets logins without TLS, and means another machine to a proxy. */
function dispatcherFor({ hostname }: URL): Dispatcher {
  return isLoopback(hostname)
    ? (direct ??= new Agent(OPTIONS))
    : (proxied ??= new EnvHttpProxyAgent(OPTIONS));
}

/**
 * TLS is verified. A redirect to another origin does not take `authorization` along. Redirects are
 * followed here, not by undici, since each address must be checked, and may need another dispatcher.
 */
export async function download(
  url: URL,
  headers: Headers = {},
  { largestBytes = LARGEST_BYTES, signal = AbortSignal.timeout(PATIENCE_MS) }: Limits = {},
): Promise<Answer> {
  const { authorization, ...anonymous } = headers;
  try {
    let isForeign = false;
    for (let at = url, redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
      isForeign ||= at.origin !== url.origin;
      const answer = await get(at, isForeign ? anonymous : headers, { largestBytes, signal });
      const { location } = answer.headers;
      if (!REDIRECTS.includes(answer.status) || !location) return { ...answer, isForeign };
      at = new URL(String(location), at);
    }
    throw new Error("it redirects too often");
  } catch (cause) {
    const why = signal.aborted ? "it took too long" : messageOf(cause);
    throw new Error(`${url.origin} did not answer: ${why}`, { cause });
  }
}

async function get(
  url: URL,
  headers: Headers,
  { largestBytes, signal }: Required<Limits>,
): Promise<Omit<Answer, "isForeign">> {
  const bar = barTo(url);
  if (bar) throw new Error(bar);
  const dispatcher = dispatcherFor(url);
  const answer = await request(url, { dispatcher, headers, signal, reset: true });
  const body = await getStreamAsBuffer(answer.body, { maxBuffer: largestBytes }).catch(
    (error: unknown) => {
      if (!(error instanceof MaxBufferError)) throw error;
      throw new Error(`it sent more than ${largestBytes / 2 ** 20} MiB`);
    },
  );
  return { status: answer.statusCode, headers: answer.headers, body };
}

export function basic(login: Login | undefined): Headers {
  if (!login) return {};
  return { authorization: `Basic ${base64(`${login.username}:${login.password}`)}` };
}

/** No error quotes the body, in which a server may repeat the login. */
export function parseJson(body: Buffer, url: URL): unknown {
  try {
    return JSON.parse(body.toString());
  } catch {
    throw new Error(`${url.origin}${url.pathname} did not answer with JSON`);
  }
}
