import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { Informer } from "@/lib/kube/informer";
import { readPart } from "@/lib/model/description";
import { LABEL } from "@/lib/model/labels";
import { keyOf } from "@/lib/model/object";
import { type Description, descriptions } from "@/lib/model/resources";
import { median } from "../figures";
import type { Rig } from "./rig";
import { deployment, EDITED, localization } from "./workload";

const CONCURRENCY = 16;
const LOCALIZATION_ROUNDS = 9;
const IDLE_MS = 60_000;
const WRITE = String.raw`^apiserver_request_total\{.*verb="(APPLY|PATCH|POST|PUT|DELETE)"`;
const DESCRIPTION_WRITES = new RegExp(`(?=.*resource="descriptions".*subresource="")${WRITE}`);
/** Reviews ask who a user is and what they may do, and store nothing. */
const OTHER_WRITES = new RegExp(
  `^(?!.*resource="(leases|managedclusters".*subresource="status|\\w+reviews)")${WRITE.slice(1)}`,
);

/** Milliseconds from the start of a change. */
export interface Spread {
  written: number;
  reported: number;
}

/** Changes the edited app, and follows its Descriptions by a watch on the hub. */
export class Edits {
  private readonly watch: Informer<Description>;

  constructor(private readonly rig: Rig) {
    const labelSelector = `${LABEL.subscriptionName}=${EDITED}`;
    this.watch = new Informer(rig.hub, descriptions, { labelSelector });
  }

  start(signal: AbortSignal): Promise<void> {
    return this.watch.start(signal);
  }

  /** A new image, sent to the console's API. */
  async fanOut(): Promise<Spread> {
    const edit = deployment(EDITED, Date.now());
    const spread = await this.time(this.rig.clusters, () => this.rig.apply([edit]));
    await this.rig.settled();
    return spread;
  }

  /** The Descriptions as they are now. */
  record(): Description[] {
    return this.watch.all();
  }

  /** Writes recorded Descriptions straight to the hub. `berth serve` must be off. */
  replay(recorded: Description[]): Promise<Spread> {
    const write = ({ metadata, spec }: Description): Promise<unknown> => {
      const now = this.watch.get(keyOf(metadata)) as Description;
      return this.rig.hub.replace(descriptions, {
        ...now,
        metadata: { ...now.metadata, annotations: metadata.annotations },
        spec,
      });
    };
    return this.time(recorded.length, () => pLimit(CONCURRENCY).map(recorded, write));
  }

  async localize(): Promise<{ ms: number; writes: number }> {
    const before = await this.rig.count(DESCRIPTION_WRITES);
    const times: number[] = [];
    while (times.length < LOCALIZATION_ROUNDS) {
      // Of the edited app, on a cluster in the middle of the fleet.
      const edit = localization(this.rig.clusters / 10, `${Date.now()}`);
      times.push((await this.time(1, () => this.rig.apply([edit]))).written);
      await this.rig.settled();
    }
    const writes = (await this.rig.count(DESCRIPTION_WRITES)) - before;
    return { ms: median(times), writes: writes / LOCALIZATION_ROUNDS };
  }

  /** Starts `berth serve`, and counts what is written until it has run for a minute. */
  async writesOfStart(): Promise<number> {
    const before = await this.rig.count(OTHER_WRITES);
    await this.rig.serve();
    await sleep(IDLE_MS);
    return (await this.rig.count(OTHER_WRITES)) - before;
  }

  /** Until `count` Descriptions have new content, and until their agents have reported on it. */
  private async time(count: number, change: () => Promise<unknown>): Promise<Spread> {
    const generations = new Map(
      this.watch.all().map(({ metadata }) => [keyOf(metadata), metadata.generation]),
    );
    const start = performance.now();
    const whenAll = (holds: (description: Description) => unknown): Promise<number> => {
      const seen = new Set<string>();
      return new Promise((resolve) => {
        const end = this.watch.onChange((now) => {
          const key = now ? keyOf(now.metadata) : "";
          if (now && now.metadata.generation !== generations.get(key) && holds(now)) seen.add(key);
          if (seen.size < count) return;
          end();
          resolve(performance.now() - start);
        });
      });
    };
    const [written, reported] = await Promise.all([
      whenAll(() => true),
      whenAll((description) => readPart(description)?.reported),
      change(),
    ]);
    return { written, reported };
  }
}
