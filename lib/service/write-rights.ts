import type { Rights } from "@/lib/contract/access";
import { type HubWrite, isOverrideTable } from "@/lib/engine/intent/writes";
import { asChart } from "@/lib/model/chart";
import { uniqueBy } from "@/lib/model/collections";
import { sameJson } from "@/lib/model/digest";
import { describe, type Feed, isSecret } from "@/lib/model/feed";
import { whyNotCovered, whyNotInstallable } from "@/lib/model/grant";
import { TABLES } from "@/lib/model/hub-state";
import type { Act } from "@/lib/kube/identity";
import type { OverrideSpec, SubscriptionSpec } from "@/lib/model/resources";
import type { Context } from "./context";
import { refusal } from "./failures";

function actOf({ table, before, after }: HubWrite): Act[] {
  const namespace = (before ?? after)?.metadata.namespace;
  const verb = before ? (after ? "update" : "delete") : "create";
  return before || after ? [{ verb, resource: TABLES[table].resource, namespace }] : [];
}

/** The feeds that a Manifest or an override is about, before and after. */
function feedsIn({ table, subject, before, after }: HubWrite): (Feed | undefined)[] {
  if (table === "manifests") return [subject];
  const sides = isOverrideTable(table) ? [before, after].filter((side) => side !== undefined) : [];
  return sides.map(({ spec }) => (spec as OverrideSpec).feed);
}

/** What admission would say, in more words than a policy can afford. */
function whyNotGranted({ teams }: Rights, write: HubWrite): string | undefined {
  const { table, subject, before, after } = write;
  const own = teams.filter(({ edits }) => edits);
  const sentence = (feed: Feed, why: string | undefined): string | undefined =>
    why && `${describe(feed)} ${why}.`;
  for (const feed of feedsIn(write)) {
    if (!feed) return `${describe(subject)} must name its feed.`;
    const reasons = own.map((terms) => whyNotCovered(terms, feed));
    if (reasons.every(Boolean)) return sentence(feed, reasons[0] ?? "is under no Grant of yours");
  }
  if (table === "grants") return "Only an admin of the whole hub writes Grants.";
  if (!after || !["subscriptions", "charts", "rolloutPolicies"].includes(table)) return undefined;
  const terms = own.find(({ team }) => team === subject.namespace);
  if (!terms)
    return `The namespace ${subject.namespace} has no Grant, so only an admin writes there. Ask one for a Grant.`;
  if (table === "charts") return sentence(subject, whyNotInstallable(terms, asChart(after)));
  if (table !== "subscriptions" || sameJson(before?.spec, after.spec)) return undefined;
  return (after.spec as SubscriptionSpec).feeds
    .map((feed) => sentence(feed, whyNotCovered(terms, feed)))
    .find(Boolean);
}

/**
 * Why the caller could not make some writes. Those who read the whole hub may preview them all the same,
 * unless they are about a Secret: a guess at its data, or a patch that copies it, would give it away.
 */
export async function whyNotWriter(
  { caller }: Context,
  writes: HubWrite[],
): Promise<string | undefined> {
  if (!caller.access) return undefined;
  const { rights, may } = caller.access;
  const firstReason = async (some: HubWrite[]): Promise<string | undefined> => {
    const acts = uniqueBy(
      some.flatMap(actOf),
      (act) => `${act.verb} ${act.resource.plural} ${act.namespace}`,
    );
    for (const act of acts) {
      const where = act.namespace ? ` in ${act.namespace}` : "";
      if (!(await may(act))) return `You may not ${act.verb} ${act.resource.plural}${where}.`;
    }
    return rights.unbound
      ? undefined
      : some.map((each) => whyNotGranted(rights, each)).find(Boolean);
  };

  const why = await firstReason(writes);
  if (!why) return undefined;
  if (rights.denied.readFleet) throw refusal("Forbidden", why);
  const secret = await firstReason(
    writes.filter((write) => write.secrets?.length || feedsIn(write).some(isSecret)),
  );
  if (secret)
    throw refusal(
      "Forbidden",
      `${secret} A change of a Secret is previewed only for those who may make it.`,
    );
  return why;
}
