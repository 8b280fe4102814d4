import { isPrivateChannel } from "@/lib/model/address";
import type { Login } from "@/lib/model/chart";
import { DOCKER_HUB } from "@/lib/model/image";
import { dig } from "@/lib/model/object";
import { type Answer, basic, download, type Limits, parseJson } from "./download";

interface Repository {
  /** Such as `https:`. */
  protocol: string;
  host: string;
  repository: string;
}

/** Reads from one repository of an OCI registry, and logs in when it is asked to. */
export class RegistrySession {
  readonly base: URL;
  private authorization: Record<string, string> = {};

  constructor(
    private readonly at: Repository,
    private readonly login: Login | undefined,
    private readonly limits?: Limits,
  ) {
    const host = at.host === DOCKER_HUB ? "registry-1.docker.io" : at.host;
    this.base = new URL(`${at.protocol}//${host}/v2/${at.repository}/`);
  }

  /** A refusal by the token service is the answer too. */
  async get(url: URL, accept = "*/*"): Promise<Answer> {
    const send = (): Promise<Answer> =>
      download(url, { accept, ...this.authorization }, this.limits);
    const first = await send();
    // Only the registry itself may say where its login goes.
    if (first.status !== 401 || first.isForeign) return first;
    return (await this.logIn(String(first.headers["www-authenticate"]))) ?? send();
  }

  /** A registry asks for the login itself, or for a token from a service that it names. */
  private async logIn(challenge: string): Promise<Answer | undefined> {
    const field = (key: string): string | undefined =>
      new RegExp(`\\b${key}="([^"]*)"`).exec(challenge)?.[1];
    const realm = /^bearer /i.test(challenge) && field("realm");
    this.authorization = realm ? {} : basic(this.login);
    if (!realm) return undefined;

    const url = new URL(realm);
    if (!mayUseRealm(this.base, url))
      throw new Error(`${this.base.origin} asks for a login without TLS`);
    url.searchParams.set("service", field("service") ?? this.base.host);
    url.searchParams.set("scope", `repository:${this.at.repository}:pull`);
    const answer = await download(url, basic(this.login), this.limits);
    if (answer.status === 404) throw new Error(`${url.origin} gives no tokens`);
    if (answer.status !== 200) return answer;
    const grant = parseJson(answer.body, url);
    const token = dig(grant, "token") ?? dig(grant, "access_token");
    this.authorization = { authorization: `Bearer ${String(token)}` };
    return undefined;
  }
}

/** The way to a token service must be as private as the way to its registry. */
export function mayUseRealm(registry: URL, realm: URL): boolean {
  if (registry.protocol === "https:") return realm.protocol === "https:";
  return isPrivateChannel(realm) || !isPrivateChannel(registry);
}
