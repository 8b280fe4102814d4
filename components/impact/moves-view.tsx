import type { ReactNode } from "react";
import { NameLink } from "@/components/objects/links";
import { Disclosure } from "@/components/ui/disclosure";
import { Notice } from "@/components/ui/notice";
import { More } from "@/components/ui/pager";
import { urls } from "@/lib/client/urls";
import type { Impact, SubscriptionImpact } from "@/lib/contract/changes";
import type { Outlook } from "@/lib/contract/placement";
import { groupBy, sum } from "@/lib/model/collections";
import { keyOf } from "@/lib/model/object";
import { ActionTag } from "./action-tag";
import { AppArticle, RidingAlong } from "./impact-view";
import { ObjectChanges } from "./object-changes";
import { Reach } from "./reach";
import { ReplicaMoves } from "./replica-moves";

type Shortfalls = Outlook["shortfalls"];

interface MovesViewProps {
  impact: Impact;
  /** Only what is new, where the server has told that from what is wrong already. */
  shortfalls?: Shortfalls;
}

/** An impact for those who ask what moves and whether it fits. The diffs are folded away. */
export function MovesView({ impact, shortfalls }: MovesViewProps): ReactNode {
  const { items, total } = impact.subscriptions;
  const moving = items.map(withoutUnchanged).filter(({ clusters }) => clusters.total > 0);
  return (
    <div className="space-y-4">
      {shortfalls ? (
        <Troubles
          of={shortfalls}
          title="What would no longer fit"
          none="Nothing would stop fitting"
        />
      ) : (
        <Troubles
          of={troublesIn(impact)}
          title="What would not fit, or be held"
          none="Everything would fit"
        />
      )}
      <Reach reach={impact.reach} />
      {moving.map((app) => (
        <AppArticle key={keyOf(app)} app={app} href={urls.placement(app)}>
          <RidingAlong of={app.ridingAlong} />
          <ReplicaMoves of={app.clusters} />
          <FoldedObjects of={app.changes} />
        </AppArticle>
      ))}
      {/* Those that stay as they are come last, so after one of them nothing is missed. */}
      {moving.length === items.length && <More of={{ items, total }} />}
    </div>
  );
}

/** Unchanged clusters come last, so after one of them the list misses nothing. */
function withoutUnchanged(app: SubscriptionImpact): SubscriptionImpact {
  const items = app.clusters.items.filter(({ change }) => change !== "Unchanged");
  if (items.length === app.clusters.items.length) return app;
  return { ...app, clusters: { items, total: items.length } };
}

/** Problems that a long preview leaves out still count, or it would say that everything fits. */
function troublesIn({ subscriptions, works, problems: all }: Impact): Shortfalls {
  const apps = subscriptions.items;
  const listed = sum(apps.map(({ problems }) => problems.items.length));
  const ofWorks = sum(works.items.map(({ problems }) => problems.total));
  const items = apps.flatMap(({ namespace, name, problems, warnings }) =>
    [
      ...problems.items,
      ...warnings.items.filter(({ code }) => ["OverCapacity", "Unbalanced"].includes(code)),
    ].map((problem) => ({ namespace, name, problem })),
  );
  return { items, total: items.length + Math.max(0, all - ofWorks - listed) };
}

function Troubles({ of, title, none }: { of: Shortfalls; title: string; none: string }): ReactNode {
  if (of.total === 0) return <Notice tone="ok" title={none} />;
  return (
    <Notice tone="bad" title={title}>
      <ul className="space-y-1">
        {of.items.map(({ problem: { cluster, message }, ...app }, index) => (
          <li key={index}>
            <NameLink of={app} href={urls.placement(app)} />
            {cluster && ` on ${cluster}`}: {message}
          </li>
        ))}
      </ul>
      <More of={of} />
    </Notice>
  );
}

const PAST = {
  Delete: "deleted",
  Leave: "left in place",
  Create: "created",
  Update: "updated",
  Skip: "not written",
};

function FoldedObjects({ of }: { of: SubscriptionImpact["changes"] }): ReactNode {
  if (of.total === 0) return null;
  const tags = [...groupBy(of.items, ({ action }) => action).values()].map((changes) => {
    const [{ action }] = changes;
    const count = sum(changes.map(({ clusters }) => clusters.total));
    return (
      <ActionTag key={action} action={action}>
        {`${count}${of.total > of.items.length ? "+" : ""} ${PAST[action]}`}
      </ActionTag>
    );
  });
  return (
    <div className="frame">
      <Disclosure label="Objects" summary={<>Objects {tags}</>}>
        <div className="space-y-2 p-2">
          <ObjectChanges changes={of.items} />
          <More of={of} />
        </div>
      </Disclosure>
    </div>
  );
}
