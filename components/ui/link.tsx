"use client";

import clsx from "clsx";
import NextLink from "next/link";
import type { ComponentProps, ReactNode } from "react";
import { useUrlState } from "@/lib/client/url-state";
import type { Params } from "@/lib/client/urls";

export type LinkProps = Omit<ComponentProps<typeof NextLink>, "href"> & { href: string };

/** An unstyled link. It prefetches nothing: a table would ask for a page per row. */
export function Link(props: LinkProps): ReactNode {
  return <NextLink prefetch={false} {...props} />;
}

/** A link among other text. */
export function TextLink({ className, ...props }: LinkProps): ReactNode {
  const style = "underline decoration-edge underline-offset-3 hover:decoration-accent";
  return <Link className={clsx(style, "hover:text-accent", className)} {...props} />;
}

/** An unstyled link to this same page, with some of its parameters changed. */
export function ParamLink({
  params,
  ...props
}: Omit<LinkProps, "href"> & { params: Params }): ReactNode {
  const url = useUrlState();
  return (
    <Link
      href={url.href(params)}
      onNavigate={(event) => {
        event.preventDefault();
        url.push(params);
      }}
      {...props}
    />
  );
}
