import { parse } from "yaml";
import { z } from "zod";
import { barTo, isPrivateChannel } from "@/lib/model/address";
import { dig } from "@/lib/model/object";
import type { Connection } from "./connection";

/** Its message never quotes the kubeconfig. */
class KubeconfigError extends Error {
  override readonly name = "KubeconfigError";
}

const text = z.string().optional();
const pem = z
  .base64()
  .transform((data) => Buffer.from(data, "base64").toString())
  .optional();
const extensions = z.unknown().optional();

/** Only these fields are allowed. The others run a command, name a file or redirect the connection. */
const cluster = z.strictObject({
  server: z.string(),
  "certificate-authority-data": pem,
  "tls-server-name": text,
  "insecure-skip-tls-verify": z.boolean().optional(),
  "disable-compression": z.boolean().optional(),
  extensions,
});
const user = z.strictObject({
  token: text,
  "client-certificate-data": pem,
  "client-key-data": pem,
  extensions,
});
const context = z.object({ cluster: z.string(), user: z.string(), namespace: text });

const name = z.string();
const kubeconfig = z.object({
  "current-context": text,
  clusters: z.array(z.object({ name, cluster })),
  users: z.array(z.object({ name, user })),
  contexts: z.array(z.object({ name, context })),
});

/** Reads a kubeconfig that holds all it needs. It never runs a command or opens a file. */
export function plainConnection(
  source: string,
  contextName?: string,
): Connection & { namespace: string } {
  const parsed = kubeconfig.safeParse(readYaml(source));
  if (!parsed.success) throw new KubeconfigError(mistakeIn(parsed.error.issues));
  const config = parsed.data;

  const wanted = contextName || config["current-context"];
  const chosen = config.contexts.find(({ name }) => name === wanted)?.context;
  if (!chosen)
    throw new KubeconfigError(
      contextName ? `It has no context "${contextName}".` : "It has no current context.",
    );
  const place = config.clusters.find(({ name }) => name === chosen.cluster)?.cluster;
  const login = config.users.find(({ name }) => name === chosen.user)?.user;
  if (!place || !login) throw new KubeconfigError("It lacks its context's cluster or user.");
  if (!isServerAddress(place.server)) throw new KubeconfigError(`Its server ${NOT_AN_ADDRESS}`);

  const headers: Record<string, string> = login.token
    ? { authorization: `Bearer ${login.token}` }
    : {};
  const tls = {
    ca: place["certificate-authority-data"],
    cert: login["client-certificate-data"],
    key: login["client-key-data"],
    servername: place["tls-server-name"],
    rejectUnauthorized: !place["insecure-skip-tls-verify"],
  };
  return {
    server: place.server,
    namespace: chosen.namespace ?? "default",
    credentials: () => Promise.resolve({ headers, tls }),
  };
}

export const NOT_AN_ADDRESS =
  "must be an https address that is not link-local, without a user name or a query.";

/** A credential travels in the clear only on loopback. */
export function isServerAddress(address: string): boolean {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || url.username || url.password || url.search || url.hash || barTo(url)) return false;
  return isPrivateChannel(url);
}

function readYaml(source: string): unknown {
  try {
    return parse(source, { logLevel: "error" });
  } catch (error) {
    const [position] = (dig(error, "linePos") ?? []) as { line: number }[];
    throw new KubeconfigError(`${position ? `Line ${position.line}` : "It"} is not valid YAML.`);
  }
}

/** Any other key is not quoted, since a slip of the hand can make a token one. */
const KNOWN_FIELDS =
  /^(exec|auth-provider|tokenFile|client-certificate|client-key|certificate-authority|proxy-url|username|password|as(-uid|-groups|-user-extra)?)$/;

function mistakeIn(issues: z.core.$ZodIssue[]): string {
  const extra = issues.flatMap((issue) => (issue.code === "unrecognized_keys" ? issue.keys : []));
  if (extra.length === 0) {
    const path = z.core.toDotPath(issues[0]?.path ?? []);
    return path ? `Its field ${path} is missing or wrong.` : "It is empty, or not a kubeconfig.";
  }
  const names = new Set(extra.map((key) => (KNOWN_FIELDS.test(key) ? key : "an unknown field")));
  return (
    `It may not have ${[...names].join(", ")}: an uploaded kubeconfig runs no command and names no file. ` +
    'Try "kubectl config view --minify --flatten", or use "berth join" on your own machine.'
  );
}
