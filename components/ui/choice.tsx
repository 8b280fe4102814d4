import { type ReactNode, useId } from "react";

interface ChoiceProps<Value extends string> {
  label: string;
  options: { value: Value; title: string; detail: string }[];
  value: Value;
  onChange: (value: Value) => void;
}

/** A few options, of which each needs a sentence. */
export function Choice<Value extends string>(props: ChoiceProps<Value>): ReactNode {
  const name = useId();
  return (
    <fieldset className="min-w-0">
      <legend className="mb-1 text-xs text-muted">{props.label}</legend>
      <div className="divide-y frame">
        {props.options.map(({ value, title, detail }) => (
          <label key={value} className="flex gap-2.5 px-3 py-2 has-checked:bg-subtle">
            <input
              type="radio"
              name={name}
              checked={value === props.value}
              onChange={() => props.onChange(value)}
              className="mt-0.5 size-4 shrink-0 accent-accent-solid"
            />
            <span>
              <span className="font-strong">{title}</span>{" "}
              <span className="block text-muted">{detail}</span>
            </span>
          </label>
        ))}
      </div>
    </fieldset>
  );
}
