import type { Login } from "./chart";
import { uniqueBy } from "./collections";
import type { Secret } from "./core-resources";
import { canonicalJson } from "./digest";
import { canonicalHost, type ImageLocation } from "./image";
import { parseJson } from "./json";
import { dig } from "./object";
import { fieldsOf } from "./workload";

const MOST_LOGINS = 5;

/** The logins that some Secrets hold for one image, in the order to try: the last Secret's first. */
export function loginsFor(
  location: ImageLocation,
  secrets: Pick<Secret, "type" | "data">[],
): Login[] {
  const logins = secrets.toReversed().flatMap((secret) =>
    Object.entries(entriesOf(secret))
      .filter(([key]) => covers(key, location))
      .sort(([a], [b]) => b.length - a.length)
      .flatMap(([, entry]) => loginIn(fieldsOf(entry)) ?? []),
  );
  return uniqueBy(logins, canonicalJson).slice(0, MOST_LOGINS);
}

const decode = (base64: string): string => Buffer.from(base64, "base64").toString();

/** A Secret that cannot be read holds none. */
function entriesOf({ type, data = {} }: Pick<Secret, "type" | "data">): Record<string, unknown> {
  const read = (key: string): unknown => parseJson(decode(data[key] ?? "").trim());
  if (type === "kubernetes.io/dockercfg") return fieldsOf(read(".dockercfg"));
  if (type !== "kubernetes.io/dockerconfigjson") return {};
  return fieldsOf(dig(read(".dockerconfigjson"), "auths"));
}

function loginIn({ auth, username, password }: Record<string, unknown>): Login | undefined {
  const pair = typeof auth === "string" ? /^([^:]*):(.*)$/s.exec(decode(auth)) : null;
  if (pair) return { username: pair[1] ?? "", password: pair[2] ?? "" };
  const isWhole = typeof username === "string" && typeof password === "string";
  return isWhole ? { username, password } : undefined;
}

/** As the kubelet matches: `*` stays within one part of the host, the port is exact, and a path is a prefix. */
function covers(key: string, { host, repository }: ImageLocation): boolean {
  const [pattern = "", ...path] = key.replace(/^https?:\/\//, "").split("/");
  const folder = path.filter((part, index) => part && (index > 0 || !/^v[12]$/.test(part)));
  const parts = repository.split("/");
  const glob = canonicalHost(pattern)
    .replace(/[^\w*]/g, "\\$&")
    .replace(/\*+/g, "[^.:]*");
  const isTame = pattern.split("*").length <= 5;
  return (
    isTame &&
    new RegExp(`^${glob}$`).test(host) &&
    folder.every((part, index) => part === parts[index])
  );
}
