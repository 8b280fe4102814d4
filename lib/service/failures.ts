import { type ApiError, type ErrorCode, isRefusal, Refusal } from "@/lib/contract/errors";
import { isKubeError } from "@/lib/kube/errors";
import { messageOf } from "@/lib/model/errors";
import { isSealError } from "@/lib/model/sealed";
import { isInputError } from "@/lib/model/source";

export function refusal(code: ErrorCode, message: string): Refusal {
  return new Refusal({ code, message });
}

/** Fails with NotFound, naming what was looked for. */
export function found<T>(value: T | undefined, what: string): T {
  if (value === undefined) throw refusal("NotFound", `${what} was not found.`);
  return value;
}

/** The hub's 401 is not ours: it must not sign the user out of the console. */
const CODE_OF_STATUS: Record<number, ErrorCode> = {
  400: "BadRequest",
  403: "Forbidden",
  404: "NotFound",
  409: "Stale",
  413: "TooLarge",
  422: "BadRequest",
};

export function toApiError(error: unknown): ApiError {
  if (isRefusal(error)) return error.body;
  if (isInputError(error)) {
    const count = error.issues.length;
    return {
      code: "InvalidInput",
      message: `The input has ${count === 1 ? "a mistake" : `${count} mistakes`}. Nothing was written.`,
      issues: error.issues,
    };
  }
  if (isKubeError(error))
    return {
      code: CODE_OF_STATUS[error.status] ?? "Unavailable",
      message: `The hub: ${error.message}`,
    };
  if (isSealError(error))
    return { code: "Unavailable", message: `Secret data is out of reach: ${error.message}.` };
  return { code: "Internal", message: messageOf(error) };
}

/** For a page that an API server has cut. `after` is its token for that page. */
export function orExpired<T>(after: string | undefined, reading: Promise<T>): Promise<T> {
  return reading.catch((error: unknown) => {
    const isExpired = after && isKubeError(error, 400, 410);
    throw isExpired ? refusal("Stale", "This page has expired. Go to the first one.") : error;
  });
}
