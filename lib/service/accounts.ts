import { LRUCache } from "lru-cache";
import { KubeClient } from "@/lib/kube/client";
import { isKubeError } from "@/lib/kube/errors";
import { impersonating, isAllowed, withToken } from "@/lib/kube/identity";
import { remember } from "@/lib/model/collections";
import { sha256 } from "@/lib/model/digest";
import { belief } from "./belief";
import type { Context, RunningHub } from "./context";
import { askRights, type May } from "./rights";
import { teamView } from "./team-view";

/** A Kubernetes token, or somebody whom an identity provider has vouched for. */
export type Identity = { token: string } | { name: string; groups: string[] };

/** Gives what one user's request is handed. Undefined once the hub no longer knows the user. */
export type Account = () => Promise<Context | undefined>;

/** For a user other than the one whose credential fills the caches. */
export function accountOf(running: RunningHub, hub: KubeClient): Account {
  const nameOf = belief(() =>
    hub.whoAmI().catch((error: unknown) => {
      if (!isKubeError(error, 401)) throw error;
    }),
  );
  const answers = new Map<string, () => Promise<boolean>>();
  const may: May = (act) => {
    const key = [act.verb, act.resource.plural, act.namespace, act.name].join("/");
    return remember(answers, key, () => belief(() => isAllowed(hub, act)))();
  };

  return async () => {
    const name = await nameOf();
    if (!name || name === "system:anonymous") return undefined;
    const rights = await askRights(running.fleet, may);
    const fleet = rights.denied.readFleet ? teamView(running.fleet, rights.teams) : running.fleet;
    return { ...running, fleet, caller: { name, hub, access: { rights, may } } };
  };
}

const MOST_ACCOUNTS = 2000;

/** Only a cache: any replica makes the same account of the same identity. */
export class Accounts {
  private readonly known = new LRUCache<string, Account>({ max: MOST_ACCOUNTS });

  constructor(private readonly running: RunningHub) {}

  contextOf(identity: Identity): ReturnType<Account> {
    const key = sha256(JSON.stringify(identity));
    const account = this.known.get(key) ?? accountOf(this.running, this.clientFor(identity));
    this.known.set(key, account);
    return account();
  }

  /** It is never closed, since a request may still use it. Its idle connections end by themselves. */
  private clientFor(identity: Identity): KubeClient {
    const { connection } = this.running.fleet.hub;
    return new KubeClient(
      "token" in identity
        ? withToken(connection, identity.token)
        : impersonating(connection, identity.name, identity.groups),
    );
  }
}
