import { type ReactNode, useState } from "react";
import { Checkbox, Input } from "@/components/ui/field";
import type { Named } from "@/lib/contract/common";
import { toggled } from "@/lib/model/collections";
import { keyOf } from "@/lib/model/object";

/** So many can be taken in at a glance. */
const FEW = 12;

interface ClusterPickerProps {
  label: string;
  clusters: Named[];
  /** As `namespace/name`. */
  chosen: string[];
  onChange: (chosen: string[]) => void;
}

export function ClusterPicker({
  label,
  clusters,
  chosen,
  onChange,
}: ClusterPickerProps): ReactNode {
  const [filter, setFilter] = useState("");
  return (
    <fieldset className="min-w-0 space-y-2">
      <legend className="text-xs text-muted">{label}</legend>
      {clusters.length > FEW && (
        <Input
          aria-label="Filter clusters"
          placeholder="Filter clusters"
          value={filter}
          onChange={(event) => setFilter(event.target.value)}
        />
      )}
      <div className="flex max-h-40 flex-wrap gap-2 overflow-y-auto">
        {clusters
          .filter(({ name }) => name.includes(filter.trim()))
          .map((cluster) => (
            <label
              key={keyOf(cluster)}
              className="flex h-8 cursor-pointer items-center gap-2 rounded-md border px-2.5 has-checked:border-accent has-checked:bg-accent-soft"
            >
              <Checkbox
                checked={chosen.includes(keyOf(cluster))}
                onChange={() => onChange(toggled(chosen, keyOf(cluster)))}
              />
              {cluster.name}
            </label>
          ))}
      </div>
    </fieldset>
  );
}
