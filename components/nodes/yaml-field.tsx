import type { ReactNode } from "react";
import { Field } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { failureOf } from "@/lib/client/call";

interface YamlFieldProps {
  label: string;
  value: string;
  onChange: (text: string) => void;
  mostRows?: number;
}

export function YamlField({ label, value, onChange, mostRows = 18 }: YamlFieldProps): ReactNode {
  return (
    <Field label={label}>
      <textarea
        value={value}
        onChange={(event) => onChange(event.target.value)}
        rows={Math.min(value.split("\n").length + 1, mostRows)}
        spellCheck={false}
        className="block w-full rounded-md border border-edge bg-canvas p-2 font-mono text-xs -outline-offset-1"
      />
    </Field>
  );
}

export function Refused({ title, error }: { title: string; error: unknown }): ReactNode {
  const { message, issues } = failureOf(error);
  return (
    <Notice tone="bad" title={title}>
      {issues?.map((issue) => (
        <p key={`${issue.line} ${issue.message}`}>
          Line {issue.line}: {issue.message}
        </p>
      )) ?? message}
    </Notice>
  );
}
