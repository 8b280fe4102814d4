import { z } from "zod";
import { approvalPolicy } from "@/lib/model/kinds/history";
import { rights, type Rule } from "./access";
import { get, post } from "./endpoint";

export const session = z.object({
  user: z.string(),
  rights,
  /** The hub's address. */
  hub: z.string(),
  /** Under Required, no override ships until somebody other than its author approves it. */
  policy: approvalPolicy.optional(),
  /** Another system runs this hub, and Berth only shows its objects. */
  guest: z.boolean(),
  /** Some members have simulated kubelets. */
  simulated: z.boolean(),
  /** So many have no API server either, only a stand-in for their agent. */
  simulatedAgents: z.int(),
  /** Kinds that cannot be read from the hub now. Pages show what was last seen of them. */
  stale: z.array(z.object({ kind: z.string(), message: z.string(), since: z.string() })),
  /** Revisions and gates in the approvals inbox. Absent while that is unknown. */
  waiting: z.int().optional(),
});
export type Session = z.output<typeof session>;

export const getSession = get("/api/session", z.object({}), session, "signedIn");

/** The caller's own key for the drafts that a browser keeps: 32 bytes, in base64. */
export const getDraftKey = get(
  "/api/draft-key",
  z.object({}),
  z.object({ key: z.string() }),
  "read",
);

/** Only those who may write the Hub object can. It ships nothing by itself. */
export const setPolicy = post(
  "/api/policy",
  z.object({ policy: approvalPolicy }),
  session,
  "administer",
);

/** `provider` is where the user can sign out of the identity provider too. */
export const signOut = post(
  "/api/signout",
  z.object({}),
  z.object({ provider: z.string().optional() }),
  "signedIn",
);

export const TOPICS = [
  "session",
  "overview",
  "clusters",
  "subscriptions",
  "works",
  "feeds",
  "overrides",
  "approvals",
  "activity",
] as const;
export type Topic = (typeof TOPICS)[number];

/** Server-sent events: each message is JSON, and names the topics that should be read again. */
export const EVENTS_PATH = "/api/events";
export const EVENTS_RULE: Rule = "signedIn";
/** A message without topics comes this often, so that a reader can tell a quiet stream from a dead one. */
export const KEEP_ALIVE_MS = 15_000;
export interface ChangeEvent {
  topics: Topic[];
}
