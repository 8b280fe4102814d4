import { z } from "zod";
import { grantSpec } from "@/lib/model/kinds/grant";

/**
 * Who may call an endpoint. The route wrapper checks it before it reads the input, and the console
 * disables by it. It only opens the door: a use case still sees no more than its caller may read, and
 * the hub still judges each write.
 */
export const RULES = [
  "signedIn",
  /** The whole hub, or the part of it that a Grant gives the caller's team. */
  "read",
  /** For answers that cannot be cut down to one team's. */
  "readFleet",
  /** Some of what users write. Which objects, the use case checks. */
  "edit",
  "editWorks",
  "approve",
  "manageClusters",
  /** The hub's credentials for its members. */
  "reachMembers",
  /** The Hub object and Grants. */
  "administer",
] as const;
export type Rule = (typeof RULES)[number];

export const team = grantSpec.omit({ clusters: true }).extend({
  /** The hub namespace that has the Grant. */
  team: z.string(),
  edits: z.boolean(),
});
export type Team = z.output<typeof team>;

export const rights = z.object({
  /** For each rule that the user does not meet, why. */
  denied: z.partialRecord(z.enum(RULES), z.string()),
  /** Grants do not limit this user's writes. */
  unbound: z.boolean(),
  /** Those that the user edits, or that are all that the user may read. */
  teams: z.array(team),
});
export type Rights = z.output<typeof rights>;

export const ALL_RIGHTS: Rights = { denied: {}, unbound: true, teams: [] };
