import { FOREIGN_KINDS, foreignId } from "@/lib/model/foreign";
import type { Resource } from "@/lib/model/object";
import { hubs } from "@/lib/model/resources";
import { listableKinds } from "./browse";
import type { KubeClient } from "./client";

/** By `plural.group`. Every user may ask this. */
export async function servedKinds(hub: KubeClient): Promise<Map<string, Resource>> {
  return new Map((await listableKinds(hub)).map((kind) => [foreignId(kind), kind]));
}

/** The cluster has kinds of Clusternet or OCM, and Berth was never installed on it. */
export async function isForeignHub(hub: KubeClient): Promise<boolean> {
  const served = await servedKinds(hub);
  return !served.has(foreignId(hubs)) && FOREIGN_KINDS.some(({ id }) => served.has(id));
}
