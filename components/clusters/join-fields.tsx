import type { ReactNode } from "react";
import { Choice } from "@/components/ui/choice";
import { Field, Input } from "@/components/ui/field";
import type { Joining } from "@/lib/contract/membership";

export interface JoinDraft extends Omit<Joining, "labels" | "again"> {
  /** As typed: `key=value`, apart by commas or spaces. */
  labels?: string;
}

const MODES: { value: Joining["mode"]; title: string; detail: string }[] = [
  {
    value: "Push",
    title: "Push",
    detail: "The hub connects to the cluster. Nothing of Berth runs there.",
  },
  {
    value: "Pull",
    title: "Pull",
    detail: "You run berth agent beside the cluster. It needs only a way out to the hub.",
  },
  {
    value: "Dual",
    title: "Dual",
    detail: "Both are set up. One delivers, and the other takes over if it falls silent.",
  },
];

function pairsIn({ labels = "" }: JoinDraft): string[][] {
  return labels
    .split(/[\s,]+/)
    .filter(Boolean)
    .map((pair) => pair.split("="));
}

/** Why the draft cannot be sent yet. */
export function missingIn(draft: JoinDraft): string | undefined {
  if (!draft.name) return "Name the cluster.";
  if (pairsIn(draft).some((pair) => pair.length !== 2)) return "Write each label as key=value.";
  return draft.mode !== "Pull" && !draft.kubeconfig
    ? "Give a kubeconfig for the cluster."
    : undefined;
}

export function toJoining(draft: JoinDraft, again: boolean): Joining {
  const { name, mode, kubeconfig, context, memberServer, hubServer } = draft;
  return {
    name,
    mode,
    again,
    labels: Object.fromEntries(pairsIn(draft)),
    ...(mode !== "Pull" && { kubeconfig, context, memberServer }),
    ...(mode !== "Push" && { hubServer }),
  };
}

interface JoinFieldsProps {
  draft: JoinDraft;
  isNew: boolean;
  onChange: (changes: Partial<JoinDraft>) => void;
}

export function JoinFields({ draft, isNew, onChange }: JoinFieldsProps): ReactNode {
  const line = (
    field: Exclude<keyof JoinDraft, "mode">,
    label: string,
    placeholder: string,
  ): ReactNode => (
    <Field label={label}>
      <Input
        value={draft[field] ?? ""}
        placeholder={placeholder}
        onChange={({ target }) =>
          onChange({ [field]: field === "labels" ? target.value : target.value.trim() })
        }
      />
    </Field>
  );
  return (
    <>
      {isNew && (
        <div className="grid gap-3 sm:grid-cols-[1fr_2fr]">
          {line("name", "Name", "oslo")}
          {line("labels", "Labels", "env=prod, tier=edge")}
        </div>
      )}
      <Choice
        label="Mode"
        options={MODES}
        value={draft.mode}
        onChange={(mode) => onChange({ mode })}
      />
      {draft.mode !== "Pull" && (
        <>
          <Kubeconfig text={draft.kubeconfig} onChange={(kubeconfig) => onChange({ kubeconfig })} />
          {line("context", "Context", "The current one")}
        </>
      )}
      {draft.mode !== "Push" &&
        line("hubServer", "The hub's address, as the agent reaches it", "The one that Berth uses")}
    </>
  );
}

function Kubeconfig(props: { text?: string; onChange: (text: string) => void }): ReactNode {
  return (
    <div className="space-y-1.5">
      <Field label="Kubeconfig">
        <textarea
          value={props.text ?? ""}
          rows={5}
          autoComplete="off"
          spellCheck={false}
          placeholder="Paste the output of: kubectl config view --minify --flatten"
          onChange={({ target }) => props.onChange(target.value)}
          className="block w-full rounded-md border border-edge bg-canvas p-2 font-mono text-xs -outline-offset-1 placeholder:text-muted"
        />
      </Field>
      <input
        type="file"
        aria-label="Read it from a file"
        onChange={({ target }) => void target.files?.[0]?.text().then(props.onChange)}
        className="max-w-full text-muted file:mr-2 file:h-7 file:rounded-md file:border file:border-edge file:px-2 file:font-strong file:text-ink"
      />
      <p className="text-xs text-muted">
        An admin&apos;s, with a token or a certificate in it. It is used once, and never stored. If
        yours runs a command to sign in, use <code>berth join</code>.
      </p>
    </div>
  );
}
