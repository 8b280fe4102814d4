import type { ReactNode } from "react";
import { GroupImpactView } from "@/components/nodes/group-impact";
import { Few, Name, NameLink, OverrideLink } from "@/components/objects/links";
import { StagesAhead } from "@/components/rollouts/stages";
import { Problems, Warnings } from "@/components/status/problems";
import { ExcludedClusters } from "@/components/subscriptions/excluded";
import { STRATEGY_NAMES } from "@/components/subscriptions/strategy";
import { Notice } from "@/components/ui/notice";
import { More } from "@/components/ui/pager";
import type { Impact, ObjectChange, SubscriptionImpact, WorkImpact } from "@/lib/contract/changes";
import type { Some } from "@/lib/contract/common";
import { keyOf } from "@/lib/model/object";
import { ObjectChanges } from "./object-changes";
import { Reach } from "./reach";
import { ReplicaMoves } from "./replica-moves";

/** What something would do to the fleet. The editor, deletions and approvals all show this. */
export function ImpactView({ impact }: { impact: Impact }): ReactNode {
  return (
    <div className="space-y-4">
      <Reach reach={impact.reach} restarts={impact.restarts} />
      {impact.groups?.items.map((group) => (
        <GroupImpactView key={`${group.cluster} ${group.group}`} impact={group} />
      ))}
      {impact.groups && <More of={impact.groups} />}
      {impact.subscriptions.items.map((app) => (
        <AppImpact key={keyOf(app)} app={app} />
      ))}
      <More of={impact.subscriptions} />
      {impact.works.items.map((work) => (
        <WorkArticle key={keyOf(work)} work={work} />
      ))}
      <More of={impact.works} />
    </div>
  );
}

/** What goes is listed apart from the rest, and before it. */
function Changes({
  title,
  of,
}: {
  title: "Deletions" | "Objects";
  of: Some<ObjectChange>;
}): ReactNode {
  const goes = ({ action }: ObjectChange): boolean => action === "Delete" || action === "Leave";
  const changes = of.items.filter((change) => goes(change) === (title === "Deletions"));
  return (
    changes.length > 0 && (
      <Part title={title}>
        <ObjectChanges changes={changes} />
      </Part>
    )
  );
}

function AppImpact({ app }: { app: SubscriptionImpact }): ReactNode {
  return (
    <AppArticle app={app}>
      <Problems of={app.problems} />
      <Warnings of={app.warnings} />
      <Changes title="Deletions" of={app.changes} />
      <RidingAlong of={app.ridingAlong} />
      {app.rollout && (
        <Part title="In stages">
          <StagesAhead of={app.rollout} />
        </Part>
      )}
      <ReplicaMoves of={app.clusters} />
      <Changes title="Objects" of={app.changes} />
      <More of={app.changes} />
      {app.excluded.total > 0 && (
        <Part title="Excluded clusters">
          <ExcludedClusters of={app.excluded} />
        </Part>
      )}
    </AppArticle>
  );
}

function WorkArticle({ work }: { work: WorkImpact }): ReactNode {
  const { namespace, name, cluster, changes } = work;

  return (
    <article aria-label={`ManifestWork ${keyOf(work)}`} className="space-y-3 border-t pt-3">
      <h3 className="flex flex-wrap justify-between gap-x-4">
        <Name of={{ kind: "ManifestWork", namespace, name }} />
        <span className="text-muted">{cluster ? `On ${cluster}` : "On no cluster"}</span>
      </h3>
      <Problems of={work.problems} />
      <Warnings of={work.warnings} />
      <Changes title="Deletions" of={changes} />
      <Changes title="Objects" of={changes} />
      <More of={changes} />
    </article>
  );
}

interface AppArticleProps {
  app: SubscriptionImpact;
  /** Only for a Subscription that is stored already. */
  href?: string;
  children: ReactNode;
}

export function AppArticle({ app, href, children }: AppArticleProps): ReactNode {
  const name = { kind: "Subscription", namespace: app.namespace, name: app.name };
  return (
    <article aria-label={`Subscription ${keyOf(app)}`} className="space-y-3 border-t pt-3">
      <h3 className="flex flex-wrap justify-between gap-x-4">
        {href ? <NameLink of={name} href={href} /> : <Name of={name} />}
        <span className="text-muted">{STRATEGY_NAMES[app.strategy]}</span>
      </h3>
      {children}
    </article>
  );
}

function Part({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div className="space-y-1.5">
      <h4 className="text-xs font-strong text-muted">{title}</h4>
      {children}
    </div>
  );
}

export function RidingAlong({ of }: { of: SubscriptionImpact["ridingAlong"] }): ReactNode {
  if (of.total === 0) return null;
  return (
    <Notice tone="warn" title="Waiting overrides ride along, without an approval">
      <Few of={of} limit={10}>
        {({ override, sequence }) => (
          <>
            <OverrideLink of={override} /> (revision {sequence})
          </>
        )}
      </Few>
    </Notice>
  );
}
