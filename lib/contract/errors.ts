import { z } from "zod";
import { preview } from "./changes";
import { inputIssue } from "./common";

export const STATUS_OF = {
  BadRequest: 400,
  Unauthorized: 401,
  Forbidden: 403,
  NotFound: 404,
  /** What the caller looked at has changed since. */
  Stale: 409,
  TooLarge: 413,
  /** The submitted files are wrong; `issues` says where. */
  InvalidInput: 422,
  TooManyRequests: 429,
  Internal: 500,
  /** The hub cannot be read, so the answer is unknown. */
  Unavailable: 503,
} as const;
export type ErrorCode = keyof typeof STATUS_OF;

/** The body of every failed call. */
export const apiError = z.object({
  code: z.enum(Object.keys(STATUS_OF) as [ErrorCode, ...ErrorCode[]]),
  message: z.string(),
  issues: z.array(inputIssue).optional(),
  /** With Stale, from a change: what the same input would do now. */
  preview: preview.optional(),
});
export type ApiError = z.output<typeof apiError>;

/** A use case's refusal, in the shape in which users see it. */
export class Refusal extends Error {
  override readonly name = "Refusal";

  constructor(readonly body: ApiError) {
    super(body.message);
  }
}

export function isRefusal(error: unknown): error is Refusal {
  return error instanceof Error && error.name === "Refusal";
}

/** Reads a failed call. */
export async function refusalIn(response: Response): Promise<Refusal> {
  // A proxy in between answers with a page of its own.
  const body = apiError.safeParse(await response.json().catch(() => undefined));
  return new Refusal(
    body.data ?? { code: "Internal", message: `The server answered ${response.status}.` },
  );
}
