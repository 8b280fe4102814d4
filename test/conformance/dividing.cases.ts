import { expect, test } from "vitest";
import { feedKey, feedOf } from "@/lib/model/feed";
import { deployment } from "../support/objects";
import { app, casesIn, cluster, plan } from "./outside";

function planCase({ strategy, replicas, clusters }) {
  const web = deployment("shop", "web", replicas);
  const subscription = app("Subscription", {
    feeds: [feedOf(web)],
    schedulingStrategy: "Dividing",
    dividingScheduling: { type: strategy },
    subscribers: clusters.map(({ name, weight }) => ({
      clusterAffinity: { matchLabels: { name } },
      weight,
    })),
  });
  const [result] = plan([
    web,
    subscription,
    ...clusters.map(({ name }) => cluster(name)),
  ]).subscriptions;
  const countOn = ({ name }) =>
    result.clusters.find((each) => each.name === name)?.replicas[feedKey(feedOf(web))];
  return { perCluster: clusters.map(countOn), problems: result.problems };
}

const cases = casesIn("dividing.json");

test.each(cases.filter(({ strategy }) => strategy === "Static"))("$name", (each) => {
  expect(planCase(each)).toEqual({ ...each.expected, problems: [] });
});

test.each(cases.filter(({ strategy }) => strategy !== "Static"))(
  "$name is reported as unsupported",
  (each) => {
    expect(planCase(each).problems).toMatchObject([{ code: "Unsupported" }]);
  },
);
