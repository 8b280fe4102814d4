import { Search } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { useUrlState } from "@/lib/client/url-state";
import { Kbd } from "./kbd";

/** The words that a list is filtered by, which it keeps in the parameter `q`. */
export function Filter({ label, value }: { label: string; value: string }): ReactNode {
  const url = useUrlState();
  const input = useRef<HTMLInputElement>(null);

  // The URL lags behind the keys, so it sets the text only while nobody types.
  useEffect(() => {
    if (input.current && input.current !== document.activeElement) input.current.value = value;
  }, [value]);

  return (
    <div className="relative flex w-full items-center sm:w-72">
      <Search className="pointer-events-none absolute left-2.5 size-3.5 text-muted" />
      <input
        ref={input}
        type="search"
        aria-label={label}
        placeholder={label}
        defaultValue={value}
        maxLength={500}
        spellCheck={false}
        onChange={(event) => url.replace({ q: event.target.value, page: "" })}
        className="peer h-8 w-full rounded-md border border-edge pr-2 pl-8 -outline-offset-1 placeholder:text-muted"
      />
      <Kbd className="absolute right-2 peer-not-placeholder-shown:hidden peer-focus:hidden">/</Kbd>
    </div>
  );
}
