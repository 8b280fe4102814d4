import { expect, test } from "vitest";
import { VACATING } from "./membership";
import { clusterOf } from "./placement/cluster";
import { filterFor } from "./placement/filter";

test("apps leave a cluster that is to be emptied, but not one whose deletion is held up", () => {
  const filter = filterFor({ subscribers: [{ clusterAffinity: {} }] });
  const verdictOn = (metadata: object) =>
    filter(clusterOf({ metadata: { namespace: "a", name: "a", ...metadata }, spec: {} }));
  const leaving = { fits: false, reason: { code: "ClusterDeleting" } };
  expect(verdictOn({ deletionTimestamp: "now" })).toMatchObject({ ...leaving, tenant: "Stays" });
  expect(verdictOn({ annotations: VACATING })).toMatchObject({
    ...leaving,
    tenant: { seconds: 0 },
  });
});
