import pLimit, { type LimitFunction } from "p-limit";
import type { Login } from "@/lib/model/chart";
import { digest } from "@/lib/model/digest";
import { messageOf } from "@/lib/model/errors";
import type { ImageLocation, Inspection } from "@/lib/model/image";
import { readPlatforms } from "./platforms";
import { Recent } from "./recent";

export const IMAGE_KEPT_MS = 6 * 3600_000;
/** For a tag that pods pull each time: long enough for one rollout to share a look-up. */
const PULLED_ALWAYS_KEPT_MS = 60_000;
/** Only so that pods that try again together ask once. */
const FAILURE_KEPT_MS = 500;
const PATIENCE_MS = 10_000;
const MOST_IMAGES = 4096;
const AT_ONCE_PER_REGISTRY = 16;
const LONGEST_ERROR = 256;

export interface ImageRequest {
  location: ImageLocation;
  logins: Login[];
  /** The tag may have moved lately. */
  pulledAlways?: boolean;
}

/** Reads images' platforms from their registries, once for all who ask with the same logins. */
export class ImageInspector {
  private readonly results = new Recent<Inspection>(MOST_IMAGES);
  /** By host, so that a registry that hangs holds up no other. */
  private readonly queues = new Map<string, LimitFunction>();

  constructor(private readonly patienceMs = PATIENCE_MS) {}

  /** Never rejects. */
  inspect({ location, logins, pulledAlways }: ImageRequest): Promise<Inspection> {
    const mayMove = pulledAlways && !location.reference.includes(":");
    const keptMs = (result: Inspection): number =>
      "error" in result ? FAILURE_KEPT_MS : mayMove ? PULLED_ALWAYS_KEPT_MS : IMAGE_KEPT_MS;
    return this.results.get(digest([location, logins], 64), keptMs, () =>
      this.lookUp(location, logins),
    );
  }

  private async lookUp(location: ImageLocation, logins: Login[]): Promise<Inspection> {
    const queue = this.queues.get(location.host) ?? pLimit(AT_ONCE_PER_REGISTRY);
    this.queues.set(location.host, queue);
    try {
      const read = (): Promise<string[]> =>
        readPlatforms(location, logins, AbortSignal.timeout(this.patienceMs));
      return { platforms: await queue(read) };
    } catch (error) {
      return { error: messageOf(error).split("\n")[0]?.slice(0, LONGEST_ERROR) ?? "" };
    } finally {
      if (queue.activeCount + queue.pendingCount === 0) this.queues.delete(location.host);
    }
  }
}
