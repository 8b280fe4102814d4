import type { ReactNode } from "react";
import { nameMistakes } from "@/lib/client/subscription-form";
import { CheckedField, type FieldsProps } from "./controls";

interface NameFieldsProps extends FieldsProps {
  /** The namespaces that the user is known to write in. */
  namespaces: string[];
  /** Another Subscription has this name. */
  isTaken: boolean;
}

export function NameFields({ form, edit, namespaces, isTaken }: NameFieldsProps): ReactNode {
  const { name, namespace } = form.metadata;
  const mistakes = nameMistakes(form);
  const taken = isTaken ? "A Subscription of this name exists." : undefined;
  return (
    <div className="flex gap-3">
      <CheckedField
        label="Name"
        required
        value={name}
        mistake={name === "" ? undefined : (mistakes.name ?? taken)}
        onChange={(event) => edit([["metadata", "name"], event.target.value])}
      />
      <CheckedField
        label="Hub namespace"
        placeholder="default"
        suggestions={namespaces}
        value={namespace}
        mistake={mistakes.namespace}
        onChange={(event) => edit([["metadata", "namespace"], event.target.value])}
      />
    </div>
  );
}
