import { readFileSync } from "node:fs";
import { createSecureContext } from "node:tls";
import type { Command } from "commander";
import { isLoopback } from "@/lib/http/door";
import type { OidcSettings } from "@/lib/http/oidc";
import type { Listening } from "@/lib/http/server";
import type { TeamSettings } from "@/lib/http/team-door";
import { inBrackets } from "@/lib/model/address";
import { messageOf } from "@/lib/model/errors";
import { UsageError } from "../exit";
import { origin, secureUrl, wholeNumber } from "./common";

export interface TeamFlags {
  team?: boolean;
  listen?: string;
  publicUrl?: URL;
  tlsCert?: string;
  tlsKey?: string;
  behindProxy?: boolean;
  sessionHours?: number;
  oidcIssuer?: URL;
  oidcClientId?: string;
  oidcScopes?: string;
  oidcUsernameClaim?: string;
  oidcGroupsClaim?: string;
  oidcPrefix?: string;
}

/** On loopback, the public address is known only once the server has its port. */
export type Team = Omit<TeamSettings, "publicUrl"> & { publicUrl?: URL };

const DEFAULTS = {
  sessionHours: 8,
  scopes: "openid email profile",
  usernameClaim: "email",
  groupsClaim: "groups",
  prefix: "oidc:",
};

export function withTeamOptions(command: Command): Command {
  const { sessionHours, scopes, usernameClaim, groupsClaim, prefix } = DEFAULTS;
  return command
    .optionsGroup("Team mode:")
    .option("--team", "users sign in as themselves, and there is no launch token")
    .option("--listen <address>", "the address to listen on (default: 127.0.0.1)")
    .option("--public-url <url>", "the one address at which users reach the console", origin)
    .option("--tls-cert <file>", "serve HTTPS with this certificate chain")
    .option("--tls-key <file>", "and this key")
    .option("--behind-proxy", "a proxy ends TLS, keeps Host and adds to X-Forwarded-For")
    .option(
      "--session-hours <hours>",
      `how long a sign-in lasts (default: ${sessionHours})`,
      wholeNumber(1, 720),
    )
    .option("--oidc-issuer <url>", "sign in through this OpenID provider too", secureUrl)
    .option("--oidc-client-id <id>", "Berth's ID there; BERTH_OIDC_CLIENT_SECRET holds its secret")
    .option("--oidc-scopes <scopes>", `separated by spaces (default: "${scopes}")`)
    .option("--oidc-username-claim <claim>", `(default: ${usernameClaim})`)
    .option("--oidc-groups-claim <claim>", `(default: ${groupsClaim})`)
    .option("--oidc-prefix <text>", `goes before names and groups on the hub (default: ${prefix})`)
    .optionsGroup("Options:");
}

function demand(isMet: unknown, message: string): asserts isMet {
  if (!isMet) throw new UsageError(message);
}

function firstGiven(flags: TeamFlags, names: RegExp): string | undefined {
  const name = Object.keys(flags).find((each) => names.test(each));
  return name && `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

/** Refuses each combination of flags that would let a sign-in cross a network in the clear. */
export function teamSettingsOf(flags: TeamFlags): { team?: Team; listening: Listening } {
  const { listen: host = "127.0.0.1", publicUrl, tlsCert, tlsKey, behindProxy = false } = flags;
  const isLocal = isLoopback(inBrackets(host));
  if (!flags.team) {
    const stray = firstGiven(flags, /^(publicUrl|tls|behindProxy|sessionHours|oidc)/);
    demand(!stray, `${stray} needs --team.`);
    demand(isLocal, "Listening beyond loopback needs --team, with TLS or --behind-proxy.");
    return { listening: { host } };
  }
  demand(!tlsCert === !tlsKey, "--tls-cert and --tls-key go together.");
  const isProtected = Boolean(tlsCert) || behindProxy;
  demand(
    isLocal || isProtected,
    "Listening beyond loopback needs --tls-cert and --tls-key, or --behind-proxy.",
  );
  demand(
    publicUrl || (isLocal && !behindProxy),
    "Add --public-url, the address at which users reach the console.",
  );
  demand(
    !publicUrl || (publicUrl.protocol === "https:") === isProtected,
    isProtected
      ? "With TLS or a proxy, --public-url must begin with https://."
      : "An https:// address needs --tls-cert and --tls-key, or --behind-proxy.",
  );
  const sessionSeconds = (flags.sessionHours ?? DEFAULTS.sessionHours) * 3600;
  return {
    team: { publicUrl, behindProxy, sessionSeconds, oidc: oidcSettingsOf(flags) },
    listening: { host, tls: tlsCert && tlsKey ? tlsIn(tlsCert, tlsKey) : undefined },
  };
}

function tlsIn(certificate: string, key: string): Listening["tls"] {
  const read = (): { cert: Buffer; key: Buffer } => {
    const pair = { cert: readFileSync(certificate), key: readFileSync(key) };
    createSecureContext(pair);
    return pair;
  };
  try {
    read();
    return read;
  } catch (cause) {
    throw new UsageError(`Cannot use ${certificate} and ${key} for TLS: ${messageOf(cause)}`);
  }
}

function oidcSettingsOf(flags: TeamFlags): OidcSettings | undefined {
  const clientSecret = process.env.BERTH_OIDC_CLIENT_SECRET || undefined;
  // Credential plugins are started with this environment, and have no business with the secret.
  delete process.env.BERTH_OIDC_CLIENT_SECRET;
  const given = firstGiven(flags, /^oidc/);
  if (!given) return undefined;
  const {
    oidcIssuer: issuer,
    oidcClientId: clientId,
    oidcScopes: scopes = DEFAULTS.scopes,
  } = flags;
  demand(issuer && clientId, "OIDC needs both --oidc-issuer and --oidc-client-id.");
  demand(scopes.split(" ").includes("openid"), "--oidc-scopes must include openid.");
  return {
    issuer,
    clientId,
    clientSecret,
    scopes,
    usernameClaim: flags.oidcUsernameClaim ?? DEFAULTS.usernameClaim,
    groupsClaim: flags.oidcGroupsClaim ?? DEFAULTS.groupsClaim,
    prefix: flags.oidcPrefix ?? DEFAULTS.prefix,
  };
}
