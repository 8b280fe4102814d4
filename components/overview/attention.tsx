import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { Name } from "@/components/objects/links";
import { Status } from "@/components/status/status";
import { Age } from "@/components/ui/age";
import { EmptyLine } from "@/components/ui/empty";
import { Link, TextLink } from "@/components/ui/link";
import { Section } from "@/components/ui/page";
import { useIsStale } from "@/lib/client/freshness";
import { rulesUrl } from "@/lib/client/pod-rules";
import { urls, withParams } from "@/lib/client/urls";
import type { AttentionGroup } from "@/lib/contract/overview";
import type { ObjectName } from "@/lib/model/object";

type Entry = AttentionGroup["subjects"]["items"][number];

export function Attention({ groups }: { groups: AttentionGroup[] }): ReactNode {
  const stale = useIsStale();
  return (
    <Section title="Needs attention">
      {groups.length > 0 ? (
        <div className="divide-y frame">
          {groups.map((group) => (
            <Group key={`${group.state} ${group.cause}`} group={group} />
          ))}
        </div>
      ) : stale ? (
        <EmptyLine>Unknown. Nothing did when the fleet was last seen.</EmptyLine>
      ) : (
        <p className="flex frame px-3 py-2.5">
          <Status state="Ready">Nothing is failing, silent or waiting.</Status>
        </p>
      )}
    </Section>
  );
}

function Group({ group }: { group: AttentionGroup }): ReactNode {
  const { state, cause, subjects } = group;
  const rest = subjects.total - subjects.items.length;
  const keys = keysOf(subjects.items);
  return (
    <div role="group" aria-label={cause} className="grid lg:grid-cols-[22rem_1fr]">
      <div className="flex items-baseline gap-3 bg-subtle px-3 py-2 lg:border-r">
        <span className="w-24 shrink-0">
          <Status state={state} />
        </span>
        <h3 className="font-strong">{cause}</h3>
      </div>
      <ul className="min-w-0 divide-y">
        {subjects.items.map((entry, index) => (
          <Item key={keys[index]} {...entry} />
        ))}
        {rest > 0 && (
          <li className="px-3 py-2">
            <TextLink href={listOf(group)}>and {rest} more</TextLink>
          </li>
        )}
      </ul>
    </div>
  );
}

/** By subject, or the link in focus would lead elsewhere once an entry above it goes. A subject may repeat. */
function keysOf(entries: Entry[]): string[] {
  const hrefs = entries.map(({ subject }) => targetOf(subject).href);
  return hrefs.map((href, index) => `${href} ${index - hrefs.indexOf(href)}`);
}

/** The link stretches over the whole row. */
function Item({ subject, message, since }: Entry): ReactNode {
  const { name, href } = targetOf(subject);
  return (
    <li className="group relative flex items-start gap-3 px-3 py-2 hover:bg-subtle">
      <div className="grid min-w-0 flex-1 gap-x-4 wrap-anywhere xl:grid-cols-[11rem_1fr]">
        <Link href={href} className="group-hover:text-accent after:absolute after:inset-0">
          <Name of={name} />
        </Link>
        <p className="line-clamp-2 text-muted">{message}</p>
      </div>
      <span className="relative min-w-14 text-right text-muted">
        {since && <Age time={since} />}
      </span>
      <ChevronRight className="mt-0.5 size-4 shrink-0 text-muted" />
    </li>
  );
}

function targetOf(subject: Entry["subject"]): { name: ObjectName; href: string } {
  if (subject.type === "subscription") return { name: subject, href: urls.subscription(subject) };
  if (subject.type === "rollout") return { name: subject, href: urls.rollout(subject) };
  if (subject.type === "work") return { name: subject, href: urls.work(subject) };
  if (subject.type === "rules") return { name: { name: subject.name }, href: rulesUrl(subject) };
  if (subject.type === "image") {
    const name = subject.name.replace(/^.*\/|@.*/g, "");
    return { name: { name }, href: withParams(urls.nodeArchitectures, { q: subject.name }) };
  }
  const href = subject.type === "cluster" ? urls.cluster(subject) : urls.approval(subject.revision);
  return { name: { name: subject.name }, href };
}

function listOf({ state, subjects }: AttentionGroup): string {
  const type = subjects.items[0]?.subject.type;
  if (type === "rollout") return urls.rollouts;
  if (state === "Waiting") return urls.approvals;
  if (type === "rules") return urls.nodeRules;
  if (type === "image") return urls.nodeArchitectures;
  const list =
    type === "cluster" ? urls.clusters : type === "work" ? urls.works : urls.subscriptions;
  return state === "Drifted" || state === "Paused" ? list : withParams(list, { health: state });
}
