import type { ComponentProps, ReactNode } from "react";
import { Select } from "@/components/ui/field";
import type { Taint } from "@/lib/model/kinds/fields";

const MEANINGS: Record<Taint["effect"], string> = {
  NoExecute: "apps leave",
  NoSchedule: "nothing new",
  PreferNoSchedule: "last choice",
};

export function EffectSelect(props: ComponentProps<"select">): ReactNode {
  return (
    <Select {...props}>
      {Object.entries(MEANINGS).map(([effect, meaning]) => (
        <option key={effect} value={effect}>
          {effect}: {meaning}
        </option>
      ))}
    </Select>
  );
}
