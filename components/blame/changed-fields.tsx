import clsx from "clsx";
import { type ReactNode, useEffect, useRef } from "react";
import { TextLink } from "@/components/ui/link";
import { urls } from "@/lib/client/urls";
import type { ChangedField } from "@/lib/contract/blame";
import type { Feed } from "@/lib/contract/common";
import { Pointer, SourceLink, Value } from "./source";

interface ChangedFieldsProps {
  feed: Feed;
  fields: ChangedField[];
  /** Those on the line that the pointer or the cursor is on. */
  current: ChangedField[];
  onReveal: (line: number) => void;
}

/** Each field that differs from the feed: its value, who set it, and the values that lost. */
export function ChangedFields({ feed, fields, current, onReveal }: ChangedFieldsProps): ReactNode {
  const list = useRef<HTMLUListElement>(null);
  const [first] = current;

  // Only the list scrolls: were the panel to move, another line would come under the pointer.
  useEffect(() => {
    const item = list.current?.querySelector<HTMLElement>("[aria-current=true]");
    if (item) list.current?.scrollTo({ top: item.offsetTop });
  }, [first]);

  if (fields.length === 0) return <p className="p-3 text-muted">Every line is the feed's own.</p>;
  return (
    <ul
      ref={list}
      aria-label="Fields that differ from the feed"
      className="relative overflow-y-auto"
    >
      {fields.map((field, index) => (
        <li
          key={index}
          aria-current={current.includes(field)}
          className={clsx(
            "space-y-2 border-b border-l-2 p-3",
            current.includes(field) ? "border-l-accent bg-subtle" : "border-l-transparent",
          )}
        >
          <p className="text-code-key">
            <Pointer path={field.path} />
          </p>
          <Values field={field} />
          <p className="flex gap-4 text-xs text-muted">
            <button
              type="button"
              className="underline decoration-edge underline-offset-3 hover:text-accent"
              onClick={() => onReveal(field.first)}
            >
              Line {field.first}
            </button>
            <TextLink href={urls.field(feed, field.path)}>Across the fleet</TextLink>
          </p>
        </li>
      ))}
    </ul>
  );
}

function Values({ field: { value, source, replaced } }: { field: ChangedField }): ReactNode {
  return (
    <dl className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-3 gap-y-1.5">
      {[{ value, source }, ...replaced].map((step, index) => (
        <div key={index} className="contents">
          <dt className="text-xs leading-5 text-muted">{index === 0 ? "Is" : "Was"}</dt>
          <dd className="text-xs">
            <Value of={step.value} absent="Removed" lost={index > 0} />
            {step.source && <SourceLink of={step.source} />}
          </dd>
        </div>
      ))}
    </dl>
  );
}
