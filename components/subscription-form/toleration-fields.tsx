import { Plus, X } from "lucide-react";
import { type ChangeEvent, type ReactNode, useRef } from "react";
import { Button, IconButton } from "@/components/ui/button";
import { Field, Select } from "@/components/ui/field";
import { Section } from "@/components/ui/page";
import { type Toleration, TOLERATIONS_PATH, toTolerate } from "@/lib/client/subscription-form";
import { taint } from "@/lib/model/kinds/fields";
import { CheckedField, CountField, type FieldsProps } from "./controls";

export function TolerationFields({ form, edit }: FieldsProps): ReactNode {
  const tolerations = form.spec.clusterTolerations;
  const add = useRef<HTMLButtonElement>(null);
  function remove(index: number): void {
    edit([tolerations.length > 1 ? [...TOLERATIONS_PATH, index] : TOLERATIONS_PATH, undefined]);
    add.current?.focus();
  }
  return (
    <Section title="Tolerations" hint="The cluster taints that it puts up with.">
      {tolerations.map((toleration, index) => (
        <OneToleration
          key={index}
          {...{ toleration, index, edit }}
          onRemove={() => remove(index)}
        />
      ))}

      <Button
        ref={add}
        onClick={() => edit([[...TOLERATIONS_PATH, tolerations.length], { operator: "Equal" }])}
      >
        <Plus /> Add a toleration
      </Button>
    </Section>
  );
}

interface OneTolerationProps extends Pick<FieldsProps, "edit"> {
  toleration: Toleration;
  index: number;
  onRemove: () => void;
}

function OneToleration({ toleration, index, edit, onRemove }: OneTolerationProps): ReactNode {
  const { key, operator, value, effect, tolerationSeconds } = toleration;
  const isAny = operator === "Exists";
  const set =
    (field: Parameters<typeof toTolerate>[1]) =>
    (event: ChangeEvent<HTMLInputElement | HTMLSelectElement>): void =>
      edit(...toTolerate(index, field, event.target.value.trim()));
  return (
    <div
      role="group"
      aria-label={`Toleration ${index + 1}`}
      className="flex items-start gap-3 rounded-lg border p-3"
    >
      <div className="grid min-w-0 flex-1 grid-cols-2 gap-x-3 gap-y-2">
        <div className="col-span-2">
          <CheckedField
            label="Taint's key"
            required={!isAny}
            placeholder={isAny ? "Every taint" : undefined}
            value={key}
            onChange={set("key")}
          />
        </div>
        <Field label="With">
          <Select value={isAny ? "Exists" : "Equal"} onChange={set("operator")}>
            <option value="Equal">This value</option>
            <option value="Exists">Any value</option>
          </Select>
        </Field>
        <CheckedField
          label="Value"
          disabled={isAny && !value}
          placeholder={isAny ? "Any" : "None"}
          value={value}
          onChange={set("value")}
        />
        <Field label="Effect">
          <Select value={effect} onChange={set("effect")}>
            <option value="">Any effect</option>
            {taint.shape.effect.options.map((each) => (
              <option key={each}>{each}</option>
            ))}
          </Select>
        </Field>
        {(effect === "NoExecute" || tolerationSeconds !== undefined) && (
          <CountField
            label="Seconds to stay"
            placeholder="For good"
            value={tolerationSeconds}
            onChange={(count) => edit([[...TOLERATIONS_PATH, index, "tolerationSeconds"], count])}
          />
        )}
      </div>
      <IconButton
        icon={X}
        label={`Remove toleration ${index + 1}`}
        className="mt-5.5"
        onClick={onRemove}
      />
    </div>
  );
}
