import { Ellipsis, KeyRound, type LucideIcon } from "lucide-react";
import { PAGES } from "@/components/shell/pages";
import { groupUrl } from "@/lib/client/node-groups";
import { rulesUrl } from "@/lib/client/pod-rules";
import { whyNotWrite } from "@/lib/client/rights";
import { DELETE_PANEL, pageOfObject, urls, withParams } from "@/lib/client/urls";
import { decimal } from "@/lib/client/wording";
import type { Rights } from "@/lib/contract/access";
import type { Feed, Some } from "@/lib/contract/common";
import type { Hit, Searched } from "@/lib/contract/search";
import { keyOf } from "@/lib/model/object";
import type { Target, TargetGroup } from "./target";

type Found = { type: Searched; hits: Some<Hit> };

/** `href` is the list of the kind, if it has one. */
const KINDS: Record<Searched, { label: string; icon: LucideIcon; href?: string }> = {
  ...PAGES,
  approvals: { ...PAGES.approvals, label: "Waiting for approval" },
  grants: { label: "Grants", icon: KeyRound },
  groups: { ...PAGES.nodes, label: "Node groups" },
  rules: { ...PAGES.nodes, label: "Pod rules", href: urls.nodeRules },
  nodes: { label: "Nodes", icon: PAGES.nodes.icon },
};

function hrefOf(type: Searched, { object, cluster, revision }: Hit): string {
  if (revision) return urls.approval(revision);
  if (!cluster) return pageOfObject(object);
  if (type === "groups") return groupUrl(cluster, object.name);
  if (type === "rules") return rulesUrl(cluster, object.name);
  return withParams(urls.cluster(cluster), { "nodes.q": object.name });
}

function targetOf(type: Searched, hit: Hit): Target {
  const { object, cluster, health } = hit;
  const isCluster = type === "clusters";
  return {
    label: isCluster ? object.name : keyOf(object),
    detail: isCluster ? "Cluster" : object.kind + (cluster ? ` on ${cluster.name}` : ""),
    icon: KINDS[type].icon,
    href: hrefOf(type, hit),
    health,
  };
}

export function objectGroup({ type, hits }: Found, q: string): TargetGroup {
  const { label, href } = KINDS[type];
  const targets = hits.items.map((hit) => targetOf(type, hit));
  if (href && q && hits.total > hits.items.length)
    targets.push({ label: "List all that match", icon: Ellipsis, href: withParams(href, { q }) });
  return {
    heading:
      hits.total > hits.items.length
        ? `${label}: ${hits.items.length} of ${decimal(hits.total)}`
        : label,
    targets,
  };
}

interface Verb {
  on: Searched[];
  href: (object: Feed) => string;
  onlyReads?: boolean;
}

const STORED: Searched[] = ["subscriptions", "clusters", "works", "feeds", "overrides"];
const PAUSABLE: Searched[] = ["subscriptions", "clusters", "works"];

function opening(params: Record<string, string>, on: Searched[]): Verb {
  return { on, href: (object) => withParams(pageOfObject(object), params) };
}

/** Each leads to a preview or the editor, so none writes by itself. */
const VERBS = new Map<string, Verb>([
  ["edit", { on: [...STORED, "rollouts", "grants"], href: urls.edit }],
  ["delete", opening(DELETE_PANEL, STORED)],
  ["pause", opening({ panel: "pause" }, PAUSABLE)],
  ["resume", opening({ panel: "resume" }, PAUSABLE)],
  ["cordon", opening({ panel: "cordon" }, ["clusters"])],
  ["drain", opening({ panel: "drain" }, ["clusters"])],
  ["uncordon", opening({ panel: "uncordon" }, ["clusters"])],
  ["label", opening({ panel: "labels" }, ["clusters"])],
  ["taint", opening({ panel: "labels" }, ["clusters"])],
  ["explain", { ...opening({ tab: "placement" }, ["subscriptions"]), onlyReads: true }],
  [
    "map",
    {
      on: ["subscriptions"],
      href: (app) => withParams(urls.fleetMap, { colour: "revision", app: keyOf(app) }),
      onlyReads: true,
    },
  ],
]);

/** `drain eu-1` is a verb, and a search for what to do it to. */
export function splitVerb(text: string): { verb?: string; q: string } {
  const [, first = "", q = ""] = /^(\S+)\s+(.+)$/.exec(text) ?? [];
  return VERBS.has(first.toLowerCase()) ? { verb: first.toLowerCase(), q } : { q: text };
}

export function verbGroup(verb: string, { type, hits }: Found, rights?: Rights): TargetGroup {
  const { on = [], href, onlyReads } = VERBS.get(verb) ?? {};
  const word = verb.charAt(0).toUpperCase() + verb.slice(1);
  const targets = (on.includes(type) ? hits.items : [])
    .filter(({ object }) => onlyReads || !rights || !whyNotWrite(rights, object))
    .map((hit) => {
      const target = targetOf(type, hit);
      return { ...target, label: `${word} ${target.label}…`, href: href?.(hit.object) };
    });
  return { heading: KINDS[type].label, targets };
}
