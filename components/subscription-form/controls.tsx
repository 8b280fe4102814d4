import { type ComponentProps, type ReactNode, useId, useState } from "react";
import { Field, Input } from "@/components/ui/field";
import type { Form } from "@/lib/client/subscription-form";
import type { YamlEdit } from "@/lib/model/yaml-edit";

export interface FieldsProps {
  form: Form;
  edit: (...edits: YamlEdit[]) => void;
}

/** An input with its mistake below it. */
export function CheckedField(
  props: { label: string; mistake?: string } & ComponentProps<typeof Input>,
): ReactNode {
  const { label, mistake, ...input } = props;
  const id = useId();
  return (
    <div className="min-w-0 flex-1 space-y-1">
      <Field label={label}>
        <Input aria-invalid={Boolean(mistake)} aria-describedby={mistake && id} {...input} />
      </Field>
      {mistake && (
        <p id={id} className="text-xs text-bad">
          {mistake}
        </p>
      )}
    </div>
  );
}

interface ParsedFieldProps<T> {
  label: string;
  placeholder?: string;
  inputMode?: "numeric";
  value: T;
  format: (value: T) => string;
  parse: (text: string) => { value: T } | { mistake: string };
  onChange: (value: T) => void;
}

/**
 * For a value that is typed as text. What does not parse never reaches the YAML. It stays in the
 * field until the value changes some other way, and makes the form invalid meanwhile.
 */
export function ParsedField<T>(props: ParsedFieldProps<T>): ReactNode {
  const { value, format, parse, onChange, ...field } = props;
  const shown = format(value);
  const [typed, setTyped] = useState<{ text: string; standsFor: string; mistake?: string }>();
  if (typed && typed.standsFor !== shown) setTyped(undefined);

  function type(text: string): void {
    const parsed = parse(text);
    if ("mistake" in parsed) return setTyped({ text, standsFor: shown, ...parsed });
    setTyped({ text, standsFor: format(parsed.value) });
    onChange(parsed.value);
  }
  return (
    <CheckedField
      {...field}
      ref={(input) => input?.setCustomValidity(typed?.mistake ?? "")}
      value={typed?.text ?? shown}
      mistake={typed?.mistake}
      onChange={(event) => type(event.target.value)}
    />
  );
}

function parseCount(
  text: string,
  signed?: boolean,
): { value: number | undefined } | { mistake: string } {
  const digits = signed ? text.replace(/^\s*-(?=\d)/, "") : text;
  if (!/^\s*\d{0,9}\s*$/.test(digits)) return { mistake: "Use a whole number." };
  return { value: text.trim() === "" ? undefined : Number(text) };
}

type CountFieldProps = Pick<
  ParsedFieldProps<number | undefined>,
  "label" | "placeholder" | "value" | "onChange"
>;

export function CountField({
  signed,
  ...props
}: CountFieldProps & { signed?: boolean }): ReactNode {
  return (
    <ParsedField
      {...props}
      inputMode={signed ? undefined : "numeric"}
      format={(value) => String(value ?? "")}
      parse={(text) => parseCount(text, signed)}
    />
  );
}
