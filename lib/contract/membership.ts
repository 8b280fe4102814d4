import { z } from "zod";
import { stringMap } from "@/lib/model/kinds/fields";
import { impact } from "./changes";
import { feed, named, some } from "./common";
import { get, post } from "./endpoint";

export const SYNC_MODES = ["Push", "Pull", "Dual"] as const;

export const joining = z.object({
  /** Also the name of its hub namespace. */
  name: z.string().max(1000),
  mode: z.enum(SYNC_MODES).default("Push"),
  labels: stringMap.default({}),
  /** An admin's way to the member. It is used once, and never stored. Pull can do without. */
  kubeconfig: z.string().max(1_000_000).optional(),
  context: z.string().max(1000).optional(),
  /** Where the hub finds the member, and the agent the hub, if not where the caller does. */
  memberServer: z.string().max(2000).optional(),
  hubServer: z.string().max(2000).optional(),
  /** Without a kubeconfig: the cluster of this name is meant, which has joined before. */
  again: z.boolean().default(false),
});
export type Joining = z.output<typeof joining>;

export const joinPreview = z.object({
  cluster: named,
  clusterId: z.string(),
  /** Its mode so far, if it has joined before. */
  was: z.enum(SYNC_MODES).optional(),
  /** What Berth will write, in words. */
  steps: z.array(z.string()),
  /** What follows once it is ready. */
  impact,
});
export type JoinPreview = z.output<typeof joinPreview>;

export const previewJoin = post("/api/joins/previews", joining, joinPreview, "manageClusters");

export const joined = z.object({
  cluster: named,
  clusterId: z.string(),
  /** Unless the mode is Push: the agent's way to the hub. It holds a token. */
  agentKubeconfig: z.string().optional(),
  notes: z.array(z.string()),
});
export type Joined = z.output<typeof joined>;

export const joinCluster = post("/api/joins", joining, joined, "manageClusters");

export const leaving = named.extend({ workloads: z.enum(["keep", "remove"]).default("keep") });
export type Leaving = z.output<typeof leaving>;

/** An object on a member, and the Subscription or ManifestWork that put it there. */
export const resident = z.object({ object: feed, owner: z.string() });
export type Resident = z.output<typeof resident>;

export const leavePreview = z.object({
  impact,
  /** The names of the ManifestWorks in its namespace. */
  works: some(z.string()),
  /** What is known or feared to be on the cluster now. */
  residents: some(resident),
  /** Why a removal would have to wait. */
  obstacle: z.string().optional(),
});
export type LeavePreview = z.output<typeof leavePreview>;

export const previewLeave = get(
  "/api/clusters/:namespace/:name/leave",
  leaving,
  leavePreview,
  "readFleet",
);

export const left = z.object({
  /** False while workloads are being removed. The cluster goes by itself afterwards. */
  gone: z.boolean(),
  /** Once it is gone: what may still run there. */
  remaining: some(resident),
  notes: z.array(z.string()),
});
export type Left = z.output<typeof left>;

/** `keep` also ends a removal that waits, which detaches the cluster. */
export const leaveCluster = post(
  "/api/clusters/:namespace/:name/leave",
  leaving,
  left,
  "manageClusters",
);

/** What a cluster that is leaving still waits for. */
export const departure = z.object({
  obstacle: z.string().optional(),
  waits: some(z.object({ owner: z.string(), message: z.string() })),
});
export type Departure = z.output<typeof departure>;

/** Calls a removal off. What has gone already is delivered again, ManifestWorks apart. */
export const stayCluster = post(
  "/api/clusters/:namespace/:name/stay",
  named,
  z.object({}),
  "manageClusters",
);
