import { type ReactNode, useState } from "react";
import { Name } from "@/components/objects/links";
import { Diff } from "@/components/ui/diff";
import { Disclosure } from "@/components/ui/disclosure";
import { SEGMENTS, segmentStyle } from "@/components/ui/tabs";
import { listed } from "@/lib/client/wording";
import type { ObjectChange } from "@/lib/contract/changes";
import { describe, feedKey } from "@/lib/model/feed";
import { ActionTag, RestartTag } from "./action-tag";

/** So many edits start open. Whole objects, new or deleted, are long and start closed. */
const OPEN_DIFFS = 6;

/** One row for each change, shared by all the clusters that get exactly that change. */
export function ObjectChanges({ changes }: { changes: ObjectChange[] }): ReactNode {
  const open = changes.filter(({ action }) => action === "Update").slice(0, OPEN_DIFFS);
  return (
    <div className="divide-y frame">
      {changes.map((change) => (
        <Change
          key={`${change.action} ${feedKey(change.feed)} ${change.clusters.items[0]}`}
          change={change}
          startOpen={open.includes(change)}
        />
      ))}
    </div>
  );
}

function Change({ change, startOpen }: { change: ObjectChange; startOpen: boolean }): ReactNode {
  const { action, feed, note } = change;
  const where = `on ${listed(change.clusters)}`;
  const summary = (
    <>
      <ActionTag action={action} />
      <Name of={feed} />
      {change.restarts && <RestartTag />}
      <span className="ml-auto text-muted">{where}</span>
      {note && <span className="w-full text-xs text-muted">{note}</span>}
    </>
  );
  return (
    <Disclosure
      label={`${action} ${describe(feed)} ${where}`}
      summary={summary}
      startOpen={startOpen}
    >
      <Variants change={change} />
    </Disclosure>
  );
}

/** Clusters that share a change may differ elsewhere in the object. Each one's can be chosen. */
function Variants({ change: { variants, action } }: { change: ObjectChange }): ReactNode {
  const [chosen, setChosen] = useState(0);
  const variant = variants.items[chosen] ?? variants.items[0];
  if (!variant) {
    return (
      <p className="px-3 py-2 text-muted">
        This preview is too large to show every object.{" "}
        <code className="text-xs">berth plan -o json</code> prints them all.
      </p>
    );
  }
  return (
    <>
      {variants.total > 1 && (
        <div className="flex items-center gap-2 border-b px-3 py-1.5 text-xs text-muted">
          <span className="shrink-0">Exact object on</span>
          <div className={`${SEGMENTS} text-ink`}>
            {variants.items.map((item, index) => (
              <button
                key={index}
                type="button"
                aria-pressed={item === variant}
                className={segmentStyle(item === variant)}
                onClick={() => setChosen(index)}
              >
                {listed(item.clusters, 2)}
              </button>
            ))}
          </div>
          {variants.total > variants.items.length &&
            `and ${variants.total - variants.items.length} more`}
        </div>
      )}
      <Diff
        before={variant.before}
        after={action === "Leave" ? variant.before : variant.after}
        sides={["Delivered now", "After this change"]}
      />
    </>
  );
}
