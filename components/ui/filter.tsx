import clsx from "clsx";
import { Search, X } from "lucide-react";
import { type FocusEvent, type ReactNode, useEffect, useId, useRef, useState } from "react";
import { paramIn, useUrlState } from "@/lib/client/url-state";
import { parseFilter } from "@/lib/model/filter";
import { Button } from "./button";
import { Kbd } from "./kbd";

interface FilterProps {
  label: string;
  value: string;
  /** For one of several tables on a page. */
  scope?: string;
  /** The rows have no labels to select by. */
  wordsOnly?: boolean;
}

/** The words and the label selector that a list is filtered by, which it keeps in the parameter `q`. */
export function Filter({ label, value, scope, wordsOnly }: FilterProps): ReactNode {
  const url = useUrlState();
  const id = useId();
  const input = useRef<HTMLInputElement>(null);
  // Text with a mistake stays out of the URL, so the rows are those of the last good filter.
  const [refused, setRefused] = useState<{ mistake: string; over: string }>();
  const mistakeIn = (text: string): string | undefined =>
    wordsOnly ? undefined : parseFilter(text).mistake;
  const [typing, setTyping] = useState(false);
  const mistake =
    refused && (typing || refused.over === value) ? refused.mistake : mistakeIn(value);

  // The URL lags behind the keys, so it sets the text only while nobody types.
  useEffect(() => {
    if (input.current && input.current !== document.activeElement) input.current.value = value;
  }, [value]);

  function accepts(text: string): boolean {
    const mistake = mistakeIn(text);
    setRefused(mistake ? { mistake, over: value } : undefined);
    return !mistake;
  }

  function focus({ target }: FocusEvent<HTMLInputElement>): void {
    setTyping(true);
    accepts(target.value);
  }

  function change(text: string): void {
    if (accepts(text)) url.replace({ [paramIn(scope, "q")]: text, [paramIn(scope, "page")]: "" });
  }

  return (
    <div
      className={clsx(
        "relative flex w-full items-center",
        wordsOnly || scope ? "sm:w-72" : "sm:w-80 xl:w-96",
      )}
    >
      <Search className="pointer-events-none absolute left-2.5 size-3.5 text-muted" />
      <input
        ref={input}
        type="search"
        aria-label={label}
        aria-invalid={mistake !== undefined}
        aria-describedby={mistake && id}
        placeholder={typing && !wordsOnly ? "web env=prod,region in (eu,us),!canary" : label}
        defaultValue={value}
        maxLength={500}
        spellCheck={false}
        autoCapitalize="off"
        onFocus={focus}
        onBlur={() => setTyping(false)}
        onChange={(event) => change(event.target.value)}
        className="peer h-8 w-full rounded-md border border-edge pr-2 pl-8 -outline-offset-1 placeholder:text-muted aria-invalid:border-bad aria-invalid:outline-bad"
      />
      <Kbd className="absolute right-2 peer-not-placeholder-shown:hidden peer-focus:hidden">/</Kbd>
      {mistake && (
        <p
          id={id}
          role="alert"
          className="pointer-events-none absolute inset-x-0 top-9 floating z-20! px-2.5 py-1.5 text-xs wrap-anywhere text-bad"
        >
          {mistake}
        </p>
      )}
    </div>
  );
}

/** A filter that a link has set, and that the page has no other control for. */
export function FilterChip({
  params,
  children,
}: {
  params: string[];
  children: ReactNode;
}): ReactNode {
  const url = useUrlState();
  const remove = (): void =>
    url.push(Object.fromEntries([...params, "page"].map((name) => [name, ""])));
  return (
    <Button className="max-w-full" onClick={remove}>
      <span className="truncate">{children}</span>
      <X aria-label="Remove this filter" />
    </Button>
  );
}
