import { type ReactNode, type SubmitEvent, useState } from "react";
import { Button } from "@/components/ui/button";
import { Field, Select } from "@/components/ui/field";
import {
  type Answers,
  answersOf,
  suppositionOf,
  type SuppositionType,
} from "@/lib/client/suppositions";
import type { Supposition } from "@/lib/contract/placement";
import { SuppositionFields } from "./supposition-fields";

const EVENTS: Record<SuppositionType, string> = {
  remove: "A cluster or a region is lost",
  taint: "A cluster is tainted",
  label: "A cluster is relabelled",
  add: "A twin of a cluster joins",
  scale: "A workload is scaled",
  rebalance: "Replicas are rebalanced",
};

const BLANK: Answers = { effect: "NoExecute", kind: "Deployment" };

interface SuppositionFormProps {
  /** The one to change. Without it, the form makes a new one. */
  initial?: Supposition;
  onSubmit: (supposition: Supposition) => void;
  onCancel?: () => void;
}

export function SuppositionForm({ initial, onSubmit, onCancel }: SuppositionFormProps): ReactNode {
  const [type, setType] = useState<SuppositionType>(initial?.type ?? "remove");
  const [answers, setAnswers] = useState<Answers>({ ...BLANK, ...(initial && answersOf(initial)) });
  const supposition = suppositionOf(type, answers);

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    if (!supposition) return;
    onSubmit(supposition);
    setAnswers(BLANK);
  }

  return (
    <form
      aria-label={initial ? "Change the supposition" : "Add a supposition"}
      onSubmit={submit}
      className="space-y-3 p-3"
    >
      <Field label="What happens">
        <Select
          autoFocus={initial !== undefined}
          value={type}
          onChange={(event) => setType(event.target.value as SuppositionType)}
        >
          {Object.entries(EVENTS).map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </Select>
      </Field>
      <SuppositionFields
        type={type}
        answers={answers}
        onAnswer={(changes) => setAnswers({ ...answers, ...changes })}
      />
      <div className="flex justify-end gap-2">
        {onCancel && <Button onClick={onCancel}>Cancel</Button>}
        <Button type="submit" variant="primary">
          Suppose
        </Button>
      </div>
    </form>
  );
}
