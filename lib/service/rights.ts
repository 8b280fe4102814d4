import { ALL_RIGHTS, type Rights, type Rule, type Team } from "@/lib/contract/access";
import { grantOver, termsOfGrant } from "@/lib/engine/grants";
import type { Fleet } from "@/lib/fleet/fleet";
import type { Act } from "@/lib/kube/identity";
import { secrets } from "@/lib/model/core-resources";
import { GUEST } from "@/lib/model/foreign";
import { TABLE_NAMES } from "@/lib/model/hub-state";
import { PUSH_SECRET, RESERVED_NAMESPACE } from "@/lib/model/labels";
import { byText } from "@/lib/model/object";
import * as kinds from "@/lib/model/resources";
import type { Context } from "./context";
import { refusal } from "./failures";

export type May = (act: Act) => Promise<boolean>;

const EVERYTHING: Act = { verb: "*", resource: { apiVersion: "*/*", plural: "*" } };

/** The rules that come down to one question each. */
const ACTS = {
  editWorks: { verb: "update", resource: kinds.manifestWorks },
  approve: { verb: "create", resource: kinds.approvals, namespace: RESERVED_NAMESPACE },
  manageClusters: { verb: "update", resource: kinds.managedClusters },
  reachMembers: { verb: "get", resource: secrets, name: PUSH_SECRET },
  administer: { verb: "patch", resource: kinds.hubs },
  unbound: { verb: kinds.BYPASS, resource: kinds.grants },
} satisfies Record<string, Act>;

const WHY_NOT: Record<Exclude<Rule, "signedIn">, string> = {
  read: "You may read nothing on this hub. It takes the role berth-viewer, for the whole hub or in a namespace that has a Grant.",
  readFleet:
    "This is about every team's apps, so it takes the role berth-viewer for the whole hub.",
  edit: "You may not edit. It takes the role berth-editor in a namespace that has a Grant.",
  editWorks: "You may not write ManifestWorks. It takes the role berth-admin.",
  approve: "You may not approve or reject. It takes the role berth-approver.",
  manageClusters: "You may not change clusters. It takes the role berth-admin.",
  reachMembers:
    "You may not use the hub's credentials for its clusters. It takes the role berth-admin.",
  administer: "You may not change the hub's settings. It takes the role berth-admin.",
};

async function mayAll(may: May, acts: Act[]): Promise<boolean> {
  for (const act of acts) if (!(await may(act))) return false;
  return true;
}

/** A plan draws on every kind, so a part of them would give wrong answers, not fewer. */
async function readsFleet(fleet: Fleet, may: May): Promise<boolean> {
  const caches = TABLE_NAMES.filter((name) => name !== "secrets").map((name) => fleet.cache(name));
  if (!(await may({ verb: "list", resource: kinds.subscriptions }))) return false;
  const answers = await Promise.all(
    caches
      .filter(({ isForeign }) => !isForeign)
      .map(({ resource }) => may({ verb: "list", resource })),
  );
  return answers.every(Boolean);
}

async function teamsOf(fleet: Fleet, may: May, isFleetReader: boolean): Promise<Team[]> {
  const teams = await Promise.all(
    fleet.state.grants.all().map(async (grant) => {
      const { namespace } = grant.metadata;
      const reads = [kinds.subscriptions, kinds.helmCharts].map((resource) => ({
        verb: "list",
        resource,
        namespace,
      }));
      if (!isFleetReader && !(await mayAll(may, reads))) return [];
      // Admission asks the same of whoever writes one of the team's feeds.
      const edits = await may({ verb: "update", resource: kinds.subscriptions, namespace });
      return edits || !isFleetReader ? [{ ...termsOfGrant(grant), edits }] : [];
    }),
  );
  return teams.flat().sort(byText(({ team }) => team));
}

/** What a user's own RBAC on the hub comes to. `fleet` is the whole hub. */
export async function askRights(fleet: Fleet, may: May): Promise<Rights> {
  if (await may(EVERYTHING)) return ALL_RIGHTS;
  const [readFleet, answers] = await Promise.all([
    readsFleet(fleet, may),
    Promise.all(Object.entries(ACTS).map(async ([name, act]) => [name, await may(act)])),
  ]);
  const { unbound, ...can } = Object.fromEntries(answers) as Record<keyof typeof ACTS, boolean>;
  const teams = unbound && readFleet ? [] : await teamsOf(fleet, may, readFleet);
  const read = readFleet || teams.length > 0;
  const writes = unbound || can.editWorks || can.manageClusters || teams.some(({ edits }) => edits);
  const meets = {
    ...can,
    read,
    readFleet,
    edit: read && writes,
    approve: read && can.approve,
    manageClusters: readFleet && can.manageClusters,
  };
  const denied = Object.entries(WHY_NOT).filter(([rule]) => !meets[rule as keyof typeof meets]);
  return { denied: Object.fromEntries(denied), unbound, teams };
}

const GUEST_RIGHTS: Rights = {
  denied: Object.fromEntries(Object.keys(WHY_NOT).map((rule) => [rule, GUEST])),
  unbound: false,
  teams: [],
};

export function rightsOf({ caller, isGuest }: Context): Rights {
  return isGuest ? GUEST_RIGHTS : (caller.access?.rights ?? ALL_RIGHTS);
}

export function meets(context: Context, rule: Rule): boolean {
  return rightsOf(context).denied[rule] === undefined;
}

export function requireRule(context: Context, rule: Rule): void {
  const why = rightsOf(context).denied[rule];
  if (why) throw refusal("Forbidden", why);
}

/** Differs whenever a user is to see another part of the hub, or other buttons. */
export function sightKey(context: Context): string {
  const rights = rightsOf(context);
  const clusters = rights.teams.map(
    ({ team }) => grantOver(context.fleet.state, team)?.spec.clusters,
  );
  return JSON.stringify([rights, clusters]);
}
