import { useQuery } from "@tanstack/react-query";
import { type ComponentType, createElement, type ReactNode } from "react";
import { useIsOffline } from "@/lib/client/events";
import { messageOf } from "@/lib/model/errors";
import { Button } from "./button";
import { Panel } from "./dialog";
import { Offline } from "./loaded";
import { Notice } from "./notice";
import { Bone, PageSkeleton } from "./skeleton";

/*
 * Parts whose code is fetched when they are first shown. `next/dynamic` would do that too, but it
 * throws if the fetch fails, and remembers the failure for as long as the page lives.
 */

type Load<Props> = () => Promise<ComponentType<Props>>;

const RETRY_MS = 2000;
let count = 0;

/** `standIn` gets the notice that says why the code has not come, once a fetch has failed. */
function lazy<Props extends object>(
  load: Load<Props>,
  standIn: (trouble: ReactNode | undefined, props: Props) => ReactNode,
): ComponentType<Props> {
  const queryKey = ["code", ++count];
  return function Lazy(props: Props): ReactNode {
    const { data, failureReason } = useQuery({
      queryKey,
      queryFn: load,
      retry: true,
      retryDelay: RETRY_MS,
      staleTime: "static",
      gcTime: Infinity,
    });
    if (data) return createElement(data, props);
    return standIn(failureReason ? <NotLoaded error={failureReason} /> : undefined, props);
  };
}

/** A tab, or another part of a page. */
export function lazyView<Props extends object>(load: Load<Props>): ComponentType<Props> {
  return lazy(load, (trouble) => trouble ?? <PageSkeleton />);
}

/** A text editor, which fills its container to the edges. */
export function lazyEditor<Props extends object>(load: Load<Props>): ComponentType<Props> {
  return lazy(load, (trouble) =>
    trouble ? <div className="p-4">{trouble}</div> : <Bone className="mt-4 ml-14 w-56" />,
  );
}

export function lazyPanel<Props extends { onClose: () => void }>(
  load: Load<Props>,
): ComponentType<Props> {
  return lazy(
    load,
    (trouble, { onClose }) =>
      trouble && (
        <Panel title="Not loaded yet" onClose={onClose}>
          {trouble}
        </Panel>
      ),
  );
}

export function NotLoaded({ error }: { error: unknown }): ReactNode {
  if (useIsOffline()) return <Offline what="this part of the console" />;
  return (
    <Notice
      tone="warn"
      title="This part of the console has not loaded"
      action={<Button onClick={() => location.reload()}>Reload</Button>}
    >
      If Berth has been updated since you opened this page, reload it.{" "}
      <span className="text-muted">{messageOf(error)}</span>
    </Notice>
  );
}
