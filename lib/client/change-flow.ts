import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { type Preview, commitChange, previewChange } from "@/lib/contract/changes";
import type { OutputOf } from "@/lib/contract/endpoint";
import type { ApiError } from "@/lib/contract/errors";
import { type ArgumentsOf, call, failureOf } from "./call";

export type ChangeRequest = ArgumentsOf<typeof previewChange>;
export type Committed = OutputOf<typeof commitChange>;

export interface ChangeFlow {
  /** What the preview, the failure and the result are about. */
  request?: ChangeRequest;
  preview?: Preview;
  /** The last commit was refused, because `preview` is not what the user had been shown. */
  replaced: boolean;
  failure?: ApiError;
  committed?: Committed;
  previewing: boolean;
  committing: boolean;
  start(request: ChangeRequest): void;
  commit(): void;
}

/** Preview, then commit exactly what was previewed. It serves applying and deleting alike. */
export function useChangeFlow(onCommitted?: (request: ChangeRequest) => void): ChangeFlow {
  const [replacement, setReplacement] = useState<Preview>();
  const committing = useMutation({
    mutationFn: (input: ArgumentsOf<typeof commitChange>) =>
      call(commitChange, { ...input, brief: true }),
    onSuccess: (_, request) => onCommitted?.(request),
    onError: (error) => setReplacement((current) => failureOf(error).preview ?? current),
  });
  const previewing = useMutation({
    mutationFn: (request: ChangeRequest) => call(previewChange, { ...request, brief: true }),
    onMutate: () => {
      committing.reset();
      setReplacement(undefined);
    },
  });

  const request = previewing.variables;
  const preview = replacement ?? previewing.data;
  const error = previewing.error ?? committing.error;
  const failure = error ? failureOf(error) : undefined;
  return {
    request,
    preview,
    replaced: replacement !== undefined,
    failure: failure?.preview ? undefined : failure,
    committed: committing.data,
    previewing: previewing.isPending,
    committing: committing.isPending,
    start: previewing.mutate,
    commit: () => request && preview && committing.mutate({ ...request, previewId: preview.id }),
  };
}
