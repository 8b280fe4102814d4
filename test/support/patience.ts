import { vi } from "vitest";

// `vi.waitFor` and `vi.waitUntil` give up after a second, and have no setting as `expect.poll` has.
const patience = { timeout: 60_000, interval: 100 };
const { waitFor, waitUntil } = vi;

function patient(options?: number | object) {
  return { ...patience, ...(typeof options === "number" ? { timeout: options } : options) };
}

vi.waitFor = (check, options) => waitFor(check, patient(options));
vi.waitUntil = (check, options) => waitUntil(check, patient(options));
