import { type FormEvent, type ReactNode, useId, useState } from "react";
import { Field, Input } from "@/components/ui/field";
import { useUrlState } from "@/lib/client/url-state";
import { parseFilter } from "@/lib/model/filter";

/** A member applies it, so it takes no words, and is sent with Enter rather than with each key. */
export function SelectorField({ value }: { value?: string }): ReactNode {
  const url = useUrlState();
  const id = useId();
  const [mistake, setMistake] = useState<string>();

  function submit(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault();
    const selector = String(new FormData(event.currentTarget).get("selector")).trim();
    const { mistake } = parseFilter(selector);
    setMistake(mistake);
    if (!mistake) url.push({ selector, objects: "" });
  }

  return (
    <form onSubmit={submit} className="flex flex-wrap items-end gap-3">
      <Field label="Label selector">
        <Input
          name="selector"
          defaultValue={value}
          maxLength={500}
          placeholder="key=value, then Enter"
          aria-invalid={mistake !== undefined}
          aria-describedby={mistake && id}
          className="sm:w-72"
        />
      </Field>
      {mistake && (
        <p id={id} role="alert" className="max-w-sm text-xs text-bad">
          {mistake}
        </p>
      )}
    </form>
  );
}
