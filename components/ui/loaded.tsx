import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { failureOf } from "@/lib/client/call";
import { useIsOffline } from "@/lib/client/events";
import type { ApiError } from "@/lib/contract/errors";
import { Button } from "./button";
import { Empty } from "./empty";
import { Notice } from "./notice";

interface LoadedProps<T> {
  query: UseQueryResult<T>;
  /** What is being read, to follow "Cannot read". */
  what: string;
  skeleton: ReactNode;
  /** Spans the page, for content without a margin. */
  banner?: boolean;
  children: (data: T) => ReactNode;
}

/** The data of a query, unless the server has since said that it is gone or forbidden. */
export function dataOf<T>(query: UseQueryResult<T>): T | undefined {
  const code = query.error && failureOf(query.error).code;
  return code === "NotFound" || code === "Forbidden" ? undefined : query.data;
}

/** Every state of a read. A failed refresh keeps the last data, and says so. */
export function Loaded<T>({ query, what, skeleton, banner, children }: LoadedProps<T>): ReactNode {
  const lost = useIsOffline();
  const data = dataOf(query);
  const failure = query.error ? failureOf(query.error) : undefined;
  const retry = (): void => void query.refetch();

  if (data !== undefined) {
    const title = `Cannot refresh ${what}. This is what was last seen.`;
    return (
      <>
        {failure && !lost && <Failure {...{ title, failure, retry, banner }} />}
        {children(data)}
      </>
    );
  }
  if (!failure) return skeleton;
  if (lost && failure.code === "Unavailable") return <Offline {...{ what, banner }} />;
  if (failure.code === "NotFound") return <Empty title="Not found">{failure.message}</Empty>;
  const title = failure.code === "Forbidden" ? `You may not read ${what}` : `Cannot read ${what}`;
  return <Failure {...{ title, failure, retry, banner }} />;
}

/** In place of something that was never seen. The event stream asks for it again. */
export function Offline({ what, banner }: { what: string; banner?: boolean }): ReactNode {
  return (
    <Notice tone="offline" title="Waiting for the connection" banner={banner}>
      Once it is back, Berth shows {what} by itself.
    </Notice>
  );
}

interface FailureProps {
  title: string;
  failure: ApiError;
  retry?: () => void;
  banner?: boolean;
}

export function Failure({ title, failure, retry, banner }: FailureProps): ReactNode {
  const action = retry && <Button onClick={retry}>Try again</Button>;
  return (
    <Notice tone="bad" title={title} action={action} banner={banner}>
      <span className="whitespace-pre-wrap">{failure.message}</span>
    </Notice>
  );
}
