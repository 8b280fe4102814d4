import * as client from "openid-client";
import { fetch } from "undici";
import { messageOf } from "@/lib/model/errors";
import { refusal } from "@/lib/service/failures";
import { isLoopback } from "./door";

export interface OidcSettings {
  issuer: URL;
  clientId: string;
  /** Absent for a public client. */
  clientSecret?: string;
  scopes: string;
  usernameClaim: string;
  groupsClaim: string;
  /** Goes before each name and group, so that a provider cannot name one of the hub's own. */
  prefix: string;
}

/** What ties the provider's answer to the browser that asked. */
export interface Challenge {
  state: string;
  nonce: string;
  verifier: string;
}

/** As the provider names them. */
export interface Person {
  name: string;
  groups: string[];
}

const PATIENCE_SECONDS = 10;

/** A header drops spaces at its ends, which would make two names one. */
const isName = (value: unknown): value is string =>
  typeof value === "string" && /^(?!\s)\P{Cc}+(?<!\s)$/u.test(value);

function personIn(claims: Record<string, unknown>, settings: OidcSettings): Person {
  const { usernameClaim, groupsClaim } = settings;
  const name = claims[usernameClaim];
  if (!isName(name))
    throw refusal("Unauthorized", `The identity provider gave no usable claim "${usernameClaim}".`);
  if (usernameClaim === "email" && String(claims.email_verified ?? true) !== "true")
    throw refusal("Unauthorized", `The identity provider has not verified the address ${name}.`);
  return { name, groups: [claims[groupsClaim]].flat().filter(isName) };
}

/** As the hub is to know them. Whatever the prefix, nobody becomes one of Kubernetes' own. */
export function onHub({ name, groups }: Person, prefix: string): Person | undefined {
  const isOrdinary = (each: string): boolean => !each.startsWith("system:");
  if (!isOrdinary(prefix + name)) return undefined;
  return { name: prefix + name, groups: groups.map((each) => prefix + each).filter(isOrdinary) };
}

/** The authorization code flow, with PKCE. No token of the provider's is kept. */
export class Oidc {
  private discovered?: Promise<client.Configuration>;

  constructor(
    readonly settings: OidcSettings,
    private readonly callback: URL,
  ) {}

  async begin(): Promise<{ url: string; challenge: Challenge }> {
    const [state, nonce] = [client.randomState(), client.randomNonce()];
    const verifier = client.randomPKCECodeVerifier();
    const url = client.buildAuthorizationUrl(await this.provider(), {
      redirect_uri: this.callback.href,
      scope: this.settings.scopes,
      state,
      nonce,
      code_challenge: await client.calculatePKCECodeChallenge(verifier),
      code_challenge_method: "S256",
    });
    return { url: url.href, challenge: { state, nonce, verifier } };
  }

  /** `search` is the query with which the browser has come back. */
  async finish(search: string, { state, nonce, verifier }: Challenge): Promise<Person> {
    const provider = await this.provider();
    const claims = await this.claimsFor(provider, new URL(search, this.callback), {
      expectedState: state,
      expectedNonce: nonce,
      pkceCodeVerifier: verifier,
    }).catch((error: unknown) => {
      const { error: code, error_description: words } = error as Record<string, string | undefined>;
      const why = words ?? code ?? messageOf(error);
      throw refusal("Unauthorized", `The identity provider did not sign you in: ${why}`);
    });
    return personIn(claims, this.settings);
  }

  async signOutUrl(): Promise<string | undefined> {
    const provider = await this.provider();
    if (!provider.serverMetadata().end_session_endpoint) return undefined;
    return client.buildEndSessionUrl(provider).href;
  }

  private async claimsFor(
    provider: client.Configuration,
    answer: URL,
    checks: client.AuthorizationCodeGrantChecks,
  ): Promise<Record<string, unknown>> {
    const tokens = await client.authorizationCodeGrant(provider, answer, checks);
    const claims = tokens.claims() as client.IDToken;
    const { usernameClaim, groupsClaim } = this.settings;
    // The standard lets a provider keep these out of the ID token.
    const isWhole = usernameClaim in claims && groupsClaim in claims;
    if (isWhole || !provider.serverMetadata().userinfo_endpoint) return claims;
    return {
      ...(await client.fetchUserInfo(provider, tokens.access_token, claims.sub)),
      ...claims,
    };
  }

  /** Asked at the first sign-in, so that a provider that is down does not keep the controllers from starting. */
  private provider(): Promise<client.Configuration> {
    const { issuer, clientId, clientSecret } = this.settings;
    const execute = [client.enableNonRepudiationChecks];
    if (isLoopback(issuer.host)) execute.push(client.allowInsecureRequests);
    // Next replaces the global fetch with one that caches.
    const options = {
      execute,
      timeout: PATIENCE_SECONDS,
      [client.customFetch]: fetch as unknown as client.CustomFetch,
    };
    return (this.discovered ??= client
      .discovery(issuer, clientId, clientSecret, undefined, options)
      .catch((error: unknown) => {
        this.discovered = undefined;
        const why = messageOf(
          (error as Error).cause instanceof Error ? (error as Error).cause : error,
        );
        throw refusal("Unavailable", `The identity provider ${issuer.href} cannot be used: ${why}`);
      }));
  }
}
