import { PodWebhook } from "../webhook/pod-webhook";
import { PodPlacement } from "./architectures/placement";
import { GroupController } from "./groups";
import { rulesMutator } from "./rules";
import type { NodeController, NodeSite } from "./site";

/**
 * Starts the controllers that place pods on a member's nodes. They run until the site's signal: from
 * the member's first node-level object, for as long as this agent is in charge.
 */
export function startNodeControllers(site: NodeSite): NodeController[] {
  const webhook = new PodWebhook(site);
  // Rules come first, so that later mutators see the pod as they leave it.
  webhook.add(rulesMutator(site));
  return [new GroupController(site), webhook, new PodPlacement(site, webhook)];
}
