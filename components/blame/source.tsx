import clsx from "clsx";
import type { ReactNode } from "react";
import { OverrideLink } from "@/components/objects/links";
import { TextLink } from "@/components/ui/link";
import { urls } from "@/lib/client/urls";
import type { Source } from "@/lib/contract/provenance";

/** What set a value, with the way there. */
export function SourceLink({ of }: { of: Source }): ReactNode {
  if (of.type === "Feed") return <span>The feed</span>;
  if (of.type === "Placement") return <span>Placement, which divides the replicas</span>;
  return (
    <span>
      <OverrideLink of={of.override} />{" "}
      <span className="whitespace-nowrap text-muted" title={`Patch ${of.patch}`}>
        <TextLink href={urls.approval(of.revision)}>revision {of.sequence}</TextLink>, priority{" "}
        {of.priority}
      </span>
    </span>
  );
}

/** A value as YAML, or `absent` where there is none. */
export function Value(props: { of?: string; absent: string; lost?: boolean }): ReactNode {
  if (props.of === undefined)
    return <span className="block text-muted italic">{props.absent}</span>;
  const style = "block text-xs leading-5 whitespace-pre-wrap wrap-anywhere";
  return <code className={clsx(style, props.lost && "text-muted")}>{props.of}</code>;
}

/** A JSON Pointer, which wraps at its slashes. */
export function Pointer({ path }: { path: string }): ReactNode {
  return (
    <code className="text-xs wrap-anywhere">
      {path.split(/(?=\/)/).map((step, index) => (
        <span key={index} className="inline-block max-w-full">
          {step}
        </span>
      ))}
    </code>
  );
}
