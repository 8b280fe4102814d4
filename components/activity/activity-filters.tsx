import type { ChangeEvent, ReactNode } from "react";
import { Input, Select } from "@/components/ui/field";
import { useUrlState } from "@/lib/client/url-state";
import {
  type ActivityFilters as Filters,
  type ActivityRow,
  activityRow,
} from "@/lib/contract/activity";

export function wordFor(action: ActivityRow["action"]): string {
  return action === "RolledBack" ? "Rolled back" : action;
}

export function ActivityFilters({ input, users }: { input: Filters; users: string[] }): ReactNode {
  const url = useUrlState();
  const onChange = ({ target }: ChangeEvent<HTMLInputElement | HTMLSelectElement>): void =>
    url.push({ [target.name]: target.value, page: "" });
  return (
    <>
      <div className="w-44">
        <Select name="user" aria-label="User" value={input.user ?? ""} onChange={onChange}>
          <option value="">Anyone</option>
          {[...new Set([...users, input.user].filter(Boolean))].map((user) => (
            <option key={user}>{user}</option>
          ))}
        </Select>
      </div>
      <div className="w-36">
        <Select name="action" aria-label="Action" value={input.action ?? ""} onChange={onChange}>
          <option value="">Any action</option>
          {activityRow.shape.action.options.map((action) => (
            <option key={action} value={action}>
              {wordFor(action)}
            </option>
          ))}
        </Select>
      </div>
      {(["from", "to"] as const).map((name) => (
        <label key={name} title="In UTC" className="flex items-center gap-2 text-muted">
          {name === "from" ? "From" : "To"}
          <Input
            type="date"
            name={name}
            value={input[name] ?? ""}
            onChange={onChange}
            className="text-ink"
          />
        </label>
      ))}
    </>
  );
}
