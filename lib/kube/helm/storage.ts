import { promisify } from "node:util";
import { gunzip, gzip } from "node:zlib";
import { type Secret, secrets } from "@/lib/model/core-resources";
import type { KubeClient } from "@/lib/kube/client";

/* Helm keeps each revision of a release in a Secret. Reading those takes no run of the program. */

/** The parts of a stored revision that Berth uses. */
export interface StoredRevision {
  manifest?: string;
  /** Their objects are not in `manifest`. */
  hooks?: { manifest?: string }[];
  /** Its values. */
  config?: unknown;
  chart?: { metadata?: { name?: string; version?: string; appVersion?: string } };
  info: {
    status: string;
    description?: string;
    notes?: string;
    first_deployed?: string;
    last_deployed?: string;
  };
}

export function revisionSelector(release: string): string {
  return `owner=helm,name=${release}`;
}

export async function decodeRevision({ data }: Secret): Promise<StoredRevision> {
  const packed = Buffer.from(Buffer.from(data?.release ?? "", "base64").toString(), "base64");
  try {
    return JSON.parse((await promisify(gunzip)(packed)).toString()) as StoredRevision;
  } catch {
    throw new Error("Helm's record of the release cannot be read.");
  }
}

/** For what Helm has no command. Fails with 409 if the revision has changed since it was read. */
export async function editRevision(
  client: KubeClient,
  secret: Secret,
  edit: (revision: StoredRevision) => StoredRevision,
): Promise<Secret> {
  const revision = edit(await decodeRevision(secret));
  const packed = (await promisify(gzip)(JSON.stringify(revision))).toString("base64");
  const labels = { ...secret.metadata.labels, status: revision.info.status };
  return client.replace(secrets, {
    ...secret,
    metadata: { ...secret.metadata, labels },
    data: { release: Buffer.from(packed).toString("base64") },
  });
}
