import { rolloutPolicy } from "@/components/rollouts/policy-template";
import type { Feed } from "@/lib/contract/common";
import type { SourceFile } from "@/lib/model/source";
import {
  dividedApp,
  dynamicApp,
  globalization,
  header,
  localization,
  manifestWork,
  nodeGroup,
  podRule,
  podPlacement,
  replicatedApp,
  secretApp,
} from "./template-texts";

export interface Template {
  id: string;
  title: string;
  summary: string;
  text: (feed: Feed) => string;
}

/** What an override's template aims at, unless it is opened from a feed: one of the sandbox's. */
const DEMO_FEED: Feed = {
  apiVersion: "apps/v1",
  kind: "Deployment",
  namespace: "shop",
  name: "storefront",
};

export const TEMPLATES: Template[] = [
  {
    id: "divided",
    title: "App divided by weight",
    summary: "Six replicas, split 2:1 between two regions",
    text: dividedApp,
  },
  {
    id: "dynamic",
    title: "App divided by free room",
    summary: "Eight replicas, kept level between regions",
    text: dynamicApp,
  },
  {
    id: "replicated",
    title: "Replicated app",
    summary: "A full copy on every cluster with a label",
    text: replicatedApp,
  },
  {
    id: "rollout",
    title: "RolloutPolicy",
    summary: "Ship an app to a canary first, then after an approval",
    text: rolloutPolicy,
  },
  {
    id: "globalization",
    title: "Globalization",
    summary: "Change a feed on many clusters, after an approval",
    text: globalization,
  },
  {
    id: "localization",
    title: "Localization",
    summary: "Change a feed on one cluster, at once",
    text: localization,
  },
  {
    id: "secret",
    title: "Secret",
    summary: "Deliver credentials, masked on every page",
    text: secretApp,
  },
  {
    id: "work",
    title: "ManifestWork",
    summary: "Whole objects for one cluster, with options for each",
    text: manifestWork,
  },
  {
    id: "architectures",
    title: "Pod placement",
    summary: "Send pods and apps only where their images can run",
    text: podPlacement,
  },
  {
    id: "group",
    title: "Node group",
    summary: "Label and taint shares of each cluster's nodes",
    text: nodeGroup,
  },
  {
    id: "rule",
    title: "Pod rule",
    summary: "Send pods with a label to certain nodes",
    text: podRule,
  },
];

/** Besides those on the menu there is `feed`: the first lines of a feed that is missing. */
export function templateFile(id: string, feed = DEMO_FEED): SourceFile | undefined {
  const text = id === "feed" ? header : TEMPLATES.find((template) => template.id === id)?.text;
  return text && { name: `${id}.yaml`, text: text(feed) };
}
