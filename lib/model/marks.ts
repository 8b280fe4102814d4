import { mistakeInLabel } from "./filter";
import { type Taint, taint } from "./kinds/fields";
import { LABEL } from "./labels";

/** Berth puts these back if they are taken off, so they are not offered for editing. */
export const IDENTITY_LABELS: string[] = [LABEL.clusterId, LABEL.clusterName];

/** Sets a cluster's label or, with an effect, its taint. Without a value, it removes either. */
export interface MarkEdit {
  key: string;
  value?: string;
  effect?: Taint["effect"];
}

const TERM = /^([^=:]*?)(?:=([^:]*))?(?::(.*?))?(-?)$/;

/** Reads `env=prod`, `env-`, `gpu=yes:NoSchedule` and `gpu:NoSchedule-`, as kubectl does. */
export function parseMarks(text: string): { edits: MarkEdit[]; mistake?: string } {
  const edits: MarkEdit[] = [];
  for (const term of text.split(/[\s,]+/).filter(Boolean)) {
    const edit = editOf(term);
    if (typeof edit === "string") return { edits: [], mistake: edit };
    if (edits.some(({ key, effect }) => key === edit.key && effect === edit.effect))
      return { edits: [], mistake: `“${edit.key}” is named twice.` };
    edits.push(edit);
  }
  return edits.length > 0 ? { edits } : { edits, mistake: "Name a label or a taint." };
}

function editOf(term: string): MarkEdit | string {
  const [, key = "", value, written, removes] = TERM.exec(term) ?? [];
  const effect = taint.shape.effect.safeParse(written).data;
  if (written !== undefined && !effect)
    return `“${written}” is not an effect: use ${taint.shape.effect.options.join(", ")}.`;
  if (!effect && !removes && value === undefined)
    return `Write “${key}=value” to set the label, or “${key}-” to remove it.`;
  if (!effect && IDENTITY_LABELS.includes(key)) return `Berth sets the label “${key}” itself.`;
  return (
    mistakeInLabel(key, [value ?? ""]) ?? {
      key,
      effect,
      value: removes ? undefined : (value ?? ""),
    }
  );
}
