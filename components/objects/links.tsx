import { Fragment, type ReactNode } from "react";
import { None } from "@/components/ui/empty";
import { Tag } from "@/components/ui/facts";
import { Link, TextLink } from "@/components/ui/link";
import { type Params, urls, withParams } from "@/lib/client/urls";
import { shortened } from "@/lib/client/wording";
import type { Feed, Named, OverrideName, Some } from "@/lib/contract/common";
import type { RevisionRow } from "@/lib/contract/overrides";
import { keyOf, type ObjectName } from "@/lib/model/object";

type Nameable = ObjectName & { kind?: string };

/** `Deployment shop/web`, with the weight on the name. */
export function Name({ of }: { of: Nameable }): ReactNode {
  return (
    <span title={keyOf(of)}>
      {of.kind && <span className="text-muted">{of.kind} </span>}
      {of.namespace && <span className="text-muted">{shortened(of.namespace, 24)}/</span>}
      <span className="font-strong in-[td]:font-normal">{shortened(of.name)}</span>
    </span>
  );
}

export function NameLink({ of, href }: { of: Nameable; href: string }): ReactNode {
  return (
    <Link href={href} className="underline-offset-3 hover:text-accent hover:underline">
      <Name of={of} />
    </Link>
  );
}

export function ClusterLink({ of }: { of: Named }): ReactNode {
  // A cluster's hub namespace is its own, and says nothing more than its name.
  return <NameLink of={{ name: of.name }} href={urls.cluster(of)} />;
}

export function SubscriptionLink({ of, params = {} }: { of: Named; params?: Params }): ReactNode {
  return <NameLink of={of} href={withParams(urls.subscription(of), params)} />;
}

export function FeedLink({ of }: { of: Feed | undefined }): ReactNode {
  return of ? <NameLink of={of} href={urls.feed(of)} /> : <None />;
}

export function OverrideLink({ of }: { of: OverrideName }): ReactNode {
  return <NameLink of={of} href={urls.override(of)} />;
}

export function RevisionLink({
  of,
}: {
  of: Pick<RevisionRow, "revision" | "sequence" | "deleted">;
}): ReactNode {
  return (
    <>
      <TextLink href={urls.approval(of.revision)}>Revision {of.sequence}</TextLink>{" "}
      {of.deleted && <Tag tone="bad">Deletion</Tag>}
    </>
  );
}

/** The first few of a list on one line, and how many are left out. */
export function Few<T>(props: {
  of: Some<T>;
  limit?: number;
  children: (item: T) => ReactNode;
}): ReactNode {
  const { of, limit = 2, children } = props;
  if (of.total === 0) return <None />;
  const shown = of.items.slice(0, limit);
  return (
    <>
      {shown.map((item, index) => (
        <Fragment key={index}>
          {index > 0 && ", "}
          {children(item)}
        </Fragment>
      ))}
      {of.total > shown.length && (
        <span className="text-muted"> and {of.total - shown.length} more</span>
      )}
    </>
  );
}
