import type { NodeController, NodeSite } from "./site";

/** Starts the controllers that place pods on a member's nodes. */
export function startNodeControllers(site: NodeSite): NodeController {
  const { policies, runtime } = site;
  const controllers: NodeController[] = [];
  for (const cache of policies.all) {
    cache.onChange(site.report);
    cache.onHealthChange(site.report);
    void cache.start(runtime.signal);
  }
  return {
    findings() {
      const unserved = policies.unserved();
      const own = { unserved: unserved.length > 0 ? unserved : undefined };
      return controllers.reduce((all, each) => ({ ...all, ...each.findings() }), own);
    },
  };
}
