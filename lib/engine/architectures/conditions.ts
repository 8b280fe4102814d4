import type { Condition } from "@/lib/model/kinds/fields";
import { withCondition } from "../conditions";

/** Each of the three says what is wrong with its part, if anything is. */
export interface Components {
  controller?: string;
  webhook?: string;
  configuration?: string;
  deleting: boolean;
}

const CONTROLLER = "PodPlacementController";
const WEBHOOK = "PodPlacementWebhook";
const CONFIGURATION = "MutatingWebhookConfigurationNotAvailable";

/** Berth's parts have no replicas to roll out, so one that is available is also current. */
export function placementConditions(
  before: Condition[] | undefined,
  { controller, webhook, configuration, deleting }: Components,
  now: number,
): Condition[] {
  const combined =
    [
      controller && `${CONTROLLER}NotRolledOut`,
      webhook && `${WEBHOOK}NotRolledOut`,
      configuration && CONFIGURATION,
    ]
      .filter(Boolean)
      .join("") || "AllComponentsReady";
  const fault = controller ?? webhook ?? configuration;
  const summary = fault ?? "New pods are sent to nodes that can run their images.";
  const isDegraded = fault !== undefined && !deleting;
  const part = (name: string, why: string | undefined, fine: string): Row => [
    `${name}NotRolledOut`,
    why !== undefined,
    name + (why ? "NotReady" : "Ready"),
    why ?? fine,
  ];
  const rows: Row[] = [
    ["Available", !fault, combined, summary],
    ["Progressing", isDegraded, combined, isDegraded ? summary : "Nothing is starting."],
    [
      "Degraded",
      isDegraded,
      isDegraded ? "Degraded" : "NotDegraded",
      isDegraded ? summary : "No part is failing.",
    ],
    deleting
      ? ["Deprovisioning", true, "Deprovisioning", "Gated pods are being released."]
      : ["Deprovisioning", false, "NotDeprovisioning", "It is not being deleted."],
    part(CONTROLLER, controller, "The controller watches for gated pods."),
    part(WEBHOOK, webhook, "The webhook answers."),
    [CONFIGURATION, configuration !== undefined, combined, configuration ?? "It is in place."],
  ];
  return rows.reduce(
    (conditions, [type, holds, reason, message]) =>
      withCondition(conditions, { type, status: holds ? "True" : "False", reason, message }, now),
    before ?? [],
  );
}

type Row = [type: string, holds: boolean, reason: string, message: string];
