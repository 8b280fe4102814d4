import type { ReactNode } from "react";
import { Name } from "@/components/objects/links";
import { Warnings } from "@/components/status/problems";
import { Diff } from "@/components/ui/diff";
import { Disclosure } from "@/components/ui/disclosure";
import { Notice } from "@/components/ui/notice";
import { Section } from "@/components/ui/page";
import { More } from "@/components/ui/pager";
import { type Change, type Preview, writesAnything } from "@/lib/contract/changes";
import { describe, feedKey } from "@/lib/model/feed";
import { counted } from "@/lib/model/wording";
import { ActionTag } from "./action-tag";
import { ImpactView } from "./impact-view";
import { MovesView } from "./moves-view";

export function canCommit(preview: Preview | undefined): boolean {
  return (
    preview !== undefined &&
    writesAnything(preview) &&
    preview.blockers.length === 0 &&
    !preview.forbidden
  );
}

/** Whether all that it does to the fleet waits for an approval. */
export function onlyWaits({ impact, waiting }: Preview): boolean {
  return waiting.total > 0 && impact.reach.touched + impact.problems === 0;
}

/** Names the effect of committing. */
export function commitLabel(action: Change["action"], { impact, waiting }: Preview): string {
  const clusters = impact.reach.touched > 0 && counted(impact.reach.touched, "cluster");
  if (action === "rebalance") return clusters ? `Rebalance across ${clusters}` : "Rebalance";
  if (action === "pause") return "Pause";
  if (action === "cordon") return "Cordon";
  if (action === "drain") return "Drain";
  if (action === "failover") return "Fail over";
  if (action === "uncordon") return clusters ? `Uncordon, and change ${clusters}` : "Uncordon";
  if (action === "resume") return clusters ? `Resume and ship to ${clusters}` : "Resume";
  if (action === "rollback" && waiting.total === 0)
    return clusters ? `Roll back ${clusters}` : "Roll back";
  const deletes = action === "delete";
  if (clusters) return deletes ? `Delete from ${clusters}` : `Apply to ${clusters}`;
  if (waiting.total > 0) return deletes ? "Submit the deletion" : "Submit for approval";
  return deletes ? "Delete from the hub" : "Save to the hub";
}

interface PreviewViewProps {
  preview: Preview;
  replaced: boolean;
  /** The change is about where things run, so the diffs are folded away. */
  brief?: boolean;
  /** More about the fleet, above what the hub stores. */
  aside?: ReactNode;
}

export function PreviewView(props: PreviewViewProps): ReactNode {
  const { impact, waiting, warnings, hub, id } = props.preview;
  return (
    <div key={id} className="space-y-6">
      <Replaced when={props.replaced} />
      <Warnings of={warnings} />
      {!onlyWaits(props.preview) && (
        <section aria-label="At once">
          <h2 className="sr-only">At once</h2>
          {props.brief ? <MovesView impact={impact} /> : <ImpactView impact={impact} />}
        </section>
      )}
      {waiting.items.map((revision) => (
        <Waiting key={describe(revision.override)} revision={revision} />
      ))}
      <More of={waiting} />
      {props.aside}
      <HubChanges hub={hub} />
    </div>
  );
}

export function Replaced({ when }: { when: boolean }): ReactNode {
  if (!when) return null;
  return (
    <Notice tone="bad" title="Nothing was written: the fleet changed since your preview">
      This is what the same request would do now. Read it, then confirm again.
    </Notice>
  );
}

function Waiting({ revision }: { revision: Preview["waiting"]["items"][number] }): ReactNode {
  const name = describe(revision.override);
  const subject = revision.deleted ? `The deletion of ${name}` : name;
  return (
    <section aria-label={`${name}, once approved`} className="space-y-4">
      <h2 className="sr-only">Once approved</h2>
      <Notice tone="waiting" title={`${subject} will wait for approval`}>
        None of this ships yet. Once it is released:
      </Notice>
      <ImpactView impact={revision.impact} />
    </section>
  );
}

export function HubChanges({ hub }: Pick<Preview, "hub">): ReactNode {
  return (
    <Section title="On the hub" hint="What Berth stores.">
      <div className="divide-y frame">
        {hub.items.map(({ object, action, before, after }) => (
          <Disclosure
            key={feedKey(object)}
            label={`${action} ${describe(object)} on the hub`}
            summary={
              <>
                <ActionTag action={action} />
                <Name of={object} />
              </>
            }
          >
            {before || after ? (
              <Diff before={before} after={after} sides={["Stored now", "After this change"]} />
            ) : (
              <p className="px-3 py-2 text-muted">
                {action === "Unchanged" || action === "Absent"
                  ? "Nothing is written for this object."
                  : "This preview is too large to show every diff. Choose fewer objects to see this one."}
              </p>
            )}
          </Disclosure>
        ))}
      </div>
      <More of={hub} />
    </Section>
  );
}
