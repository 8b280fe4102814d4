export interface StatusCause {
  reason?: string;
  message?: string;
  field?: string;
}

/** A request that an API server refused (`status` is the HTTP code) or never answered (0). */
export class KubeError extends Error {
  override readonly name = "KubeError";

  constructor(
    message: string,
    readonly status: number,
    readonly reason = "",
    readonly causes: StatusCause[] = [],
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** Goes by name: Next gives routes their own copy of each class, so `instanceof` would fail. */
export function isKubeError(error: unknown, ...statuses: number[]): error is KubeError {
  if (!(error instanceof Error) || error.name !== "KubeError") return false;
  return statuses.length === 0 || statuses.includes((error as KubeError).status);
}

export interface Status {
  code?: number;
  message?: string;
  reason?: string;
  details?: { causes?: StatusCause[] };
}

export function errorFromStatus(status: Status, httpStatus: number): KubeError {
  const message = status.message ?? `HTTP ${httpStatus}`;
  return new KubeError(message, status.code ?? httpStatus, status.reason, status.details?.causes);
}

/** A server-side apply without force has met a field that another manager set. */
export function isFieldConflict(error: unknown): boolean {
  return (
    isKubeError(error, 409) && error.causes.some(({ reason }) => reason === "FieldManagerConflict")
  );
}
