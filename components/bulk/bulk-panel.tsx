import { type FormEvent, type ReactNode, useId, useState } from "react";
import { JointChange } from "@/components/impact/change-panel";
import { Button } from "@/components/ui/button";
import { Modal } from "@/components/ui/dialog";
import { Field, Input } from "@/components/ui/field";
import { lazyPanel } from "@/components/ui/lazy";
import { ActionBar } from "@/components/ui/page";
import type { Targets } from "@/lib/client/bulk";
import { useUrlState } from "@/lib/client/url-state";
import type { Matching } from "@/lib/contract/changes";
import { parseMarks } from "@/lib/model/marks";
import { counted } from "@/lib/model/wording";
import type { BulkAction } from "./actions";

const OrdersPanel = lazyPanel(
  async () => (await import("@/components/rollouts/orders-panel")).OrdersPanel,
);
const ORDERS = { pause: "Pause", resume: "Resume", abort: "Abort" } as const;

interface BulkPanelProps {
  list: Matching["list"];
  action: BulkAction;
  noun: string;
  targets: Targets;
  onDone: () => void;
  onClose: () => void;
}

export function BulkPanel(props: BulkPanelProps): ReactNode {
  const { list, action, noun, targets, onDone, onClose } = props;
  const url = useUrlState();
  const marks = action === "mark" ? url.get("marks") : undefined;
  const [draft, setDraft] = useState(marks ?? "");
  const subject = (count = "objects" in targets ? targets.objects.length : undefined): string =>
    count === undefined ? `all ${noun}s that match` : counted(count, noun);

  // To pause a rollout is an order about one revision, and no edit of the stored object.
  if (action === "abort" || (list === "rollouts" && (action === "pause" || action === "resume")))
    return <OrdersPanel action={ORDERS[action]} {...{ targets, onDone, onClose }} />;
  if (action === "mark" && !marks)
    return <MarksDialog subject={subject()} text={draft} onChange={setDraft} onClose={onClose} />;
  const lead = marks && (
    <p className="flex items-center justify-between gap-3 frame bg-subtle py-1.5 pr-1.5 pl-3">
      <code className="text-xs wrap-anywhere">{marks}</code>
      <Button onClick={() => url.push({ marks: "" })}>Change</Button>
    </p>
  );
  return (
    <JointChange
      key={marks}
      request={{ action, marks, ...targets }}
      next={
        <Button variant="primary" onClick={onClose}>
          Done
        </Button>
      }
      {...{ subject, lead, onDone, onClose }}
    />
  );
}

const EXAMPLES = [
  ["env=prod", "Sets a label"],
  ["env-", "Removes it"],
  ["gpu=only:NoSchedule", "Sets a taint"],
  ["gpu:NoSchedule-", "Removes it"],
];

interface MarksDialogProps {
  subject: string;
  text: string;
  onChange: (text: string) => void;
  onClose: () => void;
}

function MarksDialog({ subject, text, onChange, onClose }: MarksDialogProps): ReactNode {
  const url = useUrlState();
  const id = useId();
  const [wasSent, setSent] = useState(false);
  const mistake = wasSent ? parseMarks(text).mistake : undefined;

  function submit(event: FormEvent): void {
    event.preventDefault();
    setSent(true);
    if (!parseMarks(text).mistake) url.push({ marks: text.trim() });
  }

  const footer = (
    <ActionBar note="The others stay as they are.">
      <Button onClick={onClose}>Cancel</Button>
      <Button variant="primary" type="submit" form={id}>
        Preview
      </Button>
    </ActionBar>
  );
  return (
    <Modal title={`Label and taint ${subject}`} onClose={onClose} footer={footer}>
      <form id={id} onSubmit={submit} className="space-y-1">
        <Field label="Labels and taints, with spaces between them">
          <Input
            value={text}
            maxLength={2000}
            aria-invalid={mistake !== undefined}
            aria-describedby={mistake && `${id}-mistake`}
            onChange={(event) => onChange(event.target.value)}
          />
        </Field>
        {mistake && (
          <p id={`${id}-mistake`} role="alert" className="text-xs wrap-anywhere text-bad">
            {mistake}
          </p>
        )}
      </form>
      <dl className="space-y-1 text-xs">
        {EXAMPLES.map(([example, effect]) => (
          <div key={example} className="flex gap-4">
            <dt className="w-44 font-mono">{example}</dt>
            <dd className="text-muted">{effect}</dd>
          </div>
        ))}
      </dl>
    </Modal>
  );
}
