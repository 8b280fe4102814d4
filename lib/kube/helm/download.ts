import { createHash } from "node:crypto";
import type { Answer } from "../registry/download";

/** The repository has answered that it has no such chart, or none that can be installed. Any other failure leaves that unknown. */
export class NoSuchChart extends Error {
  override readonly name = "NoSuchChart";
}

/** One chart in one repository. */
export interface Shelf {
  versions(): Promise<string[]>;
  archive(version: string): Promise<Buffer>;
}

/** No error quotes the answer's body, in which a server may repeat the login. */
export function bodyOf({ status, body }: Answer, url: URL): Buffer {
  if (status === 200) return body;
  const address = url.origin + url.pathname;
  if (status === 404) throw new NoSuchChart(`${address} does not exist`);
  const hint = status === 401 || status === 403 ? ", so check chartPullSecret" : "";
  throw new Error(`${address} answered with HTTP ${status}${hint}`);
}

export function checked(archive: Buffer, digest: string | undefined): Buffer {
  const actual = createHash("sha256").update(archive).digest("hex");
  if (!digest || digest.replace(/^sha256:/, "") === actual) return archive;
  throw new Error("the chart's archive does not match the checksum that its repository gives");
}
