import type { ReactNode } from "react";
import { ClusterLink, NameLink, SubscriptionLink } from "@/components/objects/links";
import { Status } from "@/components/status/status";
import { Age } from "@/components/ui/age";
import { EmptyLine } from "@/components/ui/empty";
import { TextLink } from "@/components/ui/link";
import { Section } from "@/components/ui/page";
import { useIsStale } from "@/lib/client/freshness";
import { urls, withParams } from "@/lib/client/urls";
import type { AttentionGroup } from "@/lib/contract/overview";

type Subject = AttentionGroup["subjects"]["items"][number]["subject"];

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
  return (
    <div className="grid gap-x-4 gap-y-1 px-3 py-2 md:grid-cols-[6.5rem_13rem_1fr]">
      <div>
        <Status state={state} />
      </div>
      <h3 className="font-strong">{cause}</h3>
      <ul className="min-w-0 space-y-2">
        {subjects.items.map(({ subject, message, since }, index) => (
          <li key={index} className="flex gap-4">
            <div className="grid min-w-0 flex-1 gap-x-4 wrap-anywhere xl:grid-cols-[13rem_1fr]">
              <div>
                <SubjectLink subject={subject} />
              </div>
              <p title={message} className="line-clamp-2 text-muted">
                {message}
              </p>
            </div>
            <span className="min-w-14 text-right text-muted">{since && <Age time={since} />}</span>
          </li>
        ))}
        {rest > 0 && (
          <li>
            <TextLink href={listOf(group)}>and {rest} more</TextLink>
          </li>
        )}
      </ul>
    </div>
  );
}

function SubjectLink({ subject }: { subject: Subject }): ReactNode {
  if (subject.type === "cluster") return <ClusterLink of={subject} />;
  if (subject.type === "subscription") return <SubscriptionLink of={subject} />;
  return <NameLink of={subject} href={urls.approval(subject.revision)} />;
}

function listOf({ state, subjects }: AttentionGroup): string {
  if (state === "Waiting") return urls.approvals;
  const list = subjects.items[0]?.subject.type === "cluster" ? urls.clusters : urls.subscriptions;
  return withParams(list, { health: state });
}
