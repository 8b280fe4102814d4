import { type Resource, type KubeObject, splitApiVersion } from "@/lib/model/object";
import type { KubeClient } from "./client";
import type { Connection } from "./connection";

/** The same server, with only this token: none of the connection's own credentials goes along. */
export function withToken(connection: Connection, token: string): Connection {
  return {
    ...connection,
    async credentials() {
      const { cert, key, ...tls } = (await connection.credentials()).tls;
      return { headers: { authorization: `Bearer ${token}` }, tls };
    },
  };
}

/** A header holds bytes, which an API server reads as UTF-8. */
const asHeader = (text: string): string => Buffer.from(text).toString("latin1");

export function impersonating(
  connection: Connection,
  user: string,
  groups: string[] = [],
): Connection {
  return {
    ...connection,
    async credentials() {
      const { headers, tls } = await connection.credentials();
      const own = Object.entries(headers).filter(([name]) => !/^impersonate-/i.test(name));
      const guise = {
        "impersonate-user": asHeader(user),
        ...(groups.length > 0 && { "impersonate-group": groups.map(asHeader) }),
      };
      return { headers: { ...Object.fromEntries(own), ...guise }, tls };
    },
  };
}

/** Without a namespace, in all of them. */
export interface Act {
  verb: string;
  resource: Pick<Resource<KubeObject>, "apiVersion" | "plural">;
  namespace?: string;
  name?: string;
}

/** Asks the server's own authorizers, so the answer is the one that kubectl would get. */
export async function isAllowed(client: KubeClient, { resource, ...act }: Act): Promise<boolean> {
  const { group } = splitApiVersion(resource.apiVersion);
  const { status } = await client.json<{ status: { allowed: boolean } }>({
    method: "POST",
    path: "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews",
    body: { spec: { resourceAttributes: { ...act, group, resource: resource.plural } } },
  });
  return status.allowed;
}
