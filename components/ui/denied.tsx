"use client";

import { useQuery } from "@tanstack/react-query";
import { Tooltip } from "radix-ui";
import type { ReactElement, ReactNode } from "react";
import { queries } from "@/lib/client/queries";
import { useDenied } from "@/lib/client/rights";
import type { Rule } from "@/lib/contract/access";

export interface Guarded {
  /** The rule that it takes, or the object that it would write. Others find it disabled, with the reason. */
  needs?: Parameters<typeof useDenied>[0];
}

/** Shows `children` to those who may, and to others `instead`, which must be able to take the focus. */
export function Guard(props: Guarded & { instead: ReactElement; children: ReactNode }): ReactNode {
  const why = useDenied(props.needs);
  if (!why) return props.children;
  return (
    <Tooltip.Root delayDuration={0}>
      {/* A click would close it, just when the user wonders why nothing happens. */}
      <Tooltip.Trigger asChild onPointerDown={stay} onClick={stay}>
        {props.instead}
      </Tooltip.Trigger>
      <Tooltip.Portal>
        <Tooltip.Content
          sideOffset={4}
          collisionPadding={8}
          onPointerDownOutside={stay}
          className="z-50 max-w-72 floating px-2.5 py-1.5 text-xs"
        >
          {why}
        </Tooltip.Content>
      </Tooltip.Portal>
    </Tooltip.Root>
  );
}

/** For a part of a page whose data others may not read. It waits until the user's rights are known. */
export function OnlyWith({ rule, children }: { rule: Rule; children: ReactNode }): ReactNode {
  const rights = useQuery(queries.session).data?.rights;
  return rights && !rights.denied[rule] && children;
}

function stay(event: { preventDefault(): void }): void {
  event.preventDefault();
}
