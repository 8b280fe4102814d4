import { Plus, X } from "lucide-react";
import { type ReactNode, useId } from "react";
import { Button, IconButton } from "@/components/ui/button";
import { Input } from "@/components/ui/field";
import { Section } from "@/components/ui/page";
import { type Mark, mistakeIn } from "@/lib/client/cluster-edit";
import { EffectSelect } from "./effect-select";

interface MarkRowsProps {
  marks: Mark[];
  onChange: (marks: Mark[]) => void;
}

/** A cluster's labels and taints, as a form. */
export function MarkRows({ marks, onChange }: MarkRowsProps): ReactNode {
  const rows = (noun: "Label" | "Taint"): ReactNode =>
    marks.map(
      (mark, index) =>
        noun === (mark.effect ? "Taint" : "Label") && (
          <MarkRow
            key={index}
            {...{ noun, mark }}
            mistake={mistakeIn(mark, marks)}
            onChange={(changes) => onChange(marks.with(index, { ...mark, ...changes }))}
            onRemove={() => onChange(marks.toSpliced(index, 1))}
          />
        ),
    );
  const add = (mark: Mark) => (): void => onChange([...marks, mark]);
  return (
    <>
      <Section title="Labels">
        {rows("Label")}
        <Button onClick={add({ key: "" })}>
          <Plus /> Add a label
        </Button>
      </Section>
      <Section title="Taints">
        {rows("Taint")}
        <Button onClick={add({ key: "", effect: "NoSchedule" })}>
          <Plus /> Add a taint
        </Button>
      </Section>
    </>
  );
}

interface MarkRowProps {
  noun: string;
  mark: Mark;
  mistake?: string;
  onChange: (changes: Partial<Mark>) => void;
  onRemove: () => void;
}

function MarkRow({ noun, mark, mistake, onChange, onRemove }: MarkRowProps): ReactNode {
  const id = useId();
  const validity = mistake ? { "aria-invalid": true, "aria-describedby": id } : {};
  // A toleration's seconds count from timeAdded, and an edited taint is a new one.
  const edit = (changes: Partial<Mark>): void => onChange({ ...changes, timeAdded: undefined });
  return (
    <div role="group" aria-label={`${noun} ${mark.key}`} className="space-y-1">
      <div className="flex items-center gap-2">
        <div className="flex min-w-0 flex-1 flex-wrap gap-2">
          <Input
            aria-label="Key"
            placeholder="key"
            autoFocus={mark.key === ""}
            value={mark.key}
            onChange={(event) => edit({ key: event.target.value })}
            className="flex-3"
            {...validity}
          />
          <Input
            aria-label="Value"
            placeholder="value"
            value={mark.value ?? ""}
            onChange={(event) => edit({ value: event.target.value || undefined })}
            className="flex-2"
            {...validity}
          />
          {mark.effect && (
            <EffectSelect
              aria-label="Effect"
              value={mark.effect}
              onChange={(event) => edit({ effect: event.target.value as Mark["effect"] })}
              className="sm:w-56"
            />
          )}
        </div>
        <IconButton icon={X} label="Remove" onClick={onRemove} />
      </div>
      {mistake && (
        <p id={id} className="text-xs text-bad">
          {mistake}
        </p>
      )}
    </div>
  );
}
