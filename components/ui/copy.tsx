import { useMutation } from "@tanstack/react-query";
import { Check, Copy, X } from "lucide-react";
import type { ReactNode } from "react";
import { shortened } from "@/lib/client/wording";
import { IconButton } from "./button";

export function CopyButton({ text, what }: { text: string; what: string }): ReactNode {
  const copy = useMutation({ mutationFn: async () => navigator.clipboard.writeText(text) });
  const outcome = copy.isError ? "The browser refused to copy" : copy.isSuccess && "Copied";
  return (
    <IconButton
      icon={copy.isError ? X : copy.isSuccess ? Check : Copy}
      label={outcome || `Copy ${what}`}
      className="-my-1 [&>svg]:size-3.5"
      onClick={() => copy.mutate()}
      onBlur={copy.reset}
      onPointerLeave={copy.reset}
    />
  );
}

/** A value that people paste elsewhere. */
export function Identifier({ text, what }: { text: string; what: string }): ReactNode {
  return (
    <span className="inline-flex items-center gap-1">
      <code title={text} className="text-xs">
        {shortened(text)}
      </code>
      <CopyButton text={text} what={what} />
    </span>
  );
}
