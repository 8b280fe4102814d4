import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Field, Select } from "@/components/ui/field";
import { liveQueries } from "@/lib/client/live";
import { useUrlState } from "@/lib/client/url-state";
import type { Named } from "@/lib/contract/common";
import { isReached } from "./reached";

/** Sets the parameter `in`. */
export function NamespaceSelect(props: { cluster: Named; disabled?: boolean }): ReactNode {
  const url = useUrlState();
  const { data } = useQuery(liveQueries.kinds(props.cluster));
  const chosen = (!props.disabled && url.get("in")) || "";
  const names = new Set([...(isReached(data) ? data.namespaces : []), chosen].filter(Boolean));
  return (
    <div className="w-56">
      <Field label="Namespace">
        <Select
          value={chosen}
          disabled={props.disabled}
          onChange={({ target }) => url.push({ in: target.value, objects: "", page: "" })}
        >
          <option value="">{props.disabled ? "This kind has none" : "All namespaces"}</option>
          {[...names].sort().map((name) => (
            <option key={name}>{name}</option>
          ))}
        </Select>
      </Field>
    </div>
  );
}
