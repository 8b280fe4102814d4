import { afterEach, expect } from "vitest";
import type { Change } from "@/lib/contract/changes";
import { listApprovals as inboxContract } from "@/lib/contract/overrides";
import { type Feed, feedKey, feedOf } from "@/lib/model/feed";
import { overrideNameOf } from "@/lib/model/names";
import type { KubeObject } from "@/lib/model/object";
import { latestRevision, listApprovals } from "@/lib/service/approvals";
import { commitChange } from "@/lib/service/changes";
import { decide } from "@/lib/service/decisions";
import { toApiError } from "@/lib/service/failures";
import { type App, forgetHistory } from "./app";
import { change } from "./changes";
import { clusterKey, type Member } from "./clusters";
import type { Controllers } from "./controllers";
import { fleet, helm } from "./fleet";

export function deliveryOf(app: App, feed: KubeObject, member: Member) {
  return { ...app.at, cluster: clusterKey(member), feed: feedKey(feedOf(feed)) };
}

/** What the API would answer for a call that must fail. */
export async function failureOf(call: () => unknown) {
  try {
    await call();
  } catch (error) {
    return toApiError(error);
  }
  return expect.unreachable();
}

/** Berth's use cases, as its two users call them. What they write is deleted after each test. */
export function useService(controllers: Controllers) {
  const as = (name: "admin" | "reviewer" = "admin") => ({
    fleet: controllers.view,
    helm,
    caller: { name, hub: name === "admin" ? fleet.hub : fleet.reviewer },
  });
  const written = new Map<string, Feed>();

  async function commit(request: Change & { previewId?: string }) {
    const { results, preview } = await commitChange(as(), request);
    for (const { object } of results) written.set(feedKey(object), object);
    return preview;
  }
  const act = (action: Change["action"], objects: Feed[]) =>
    commit({ ...change([], action), objects });

  afterEach(async () => {
    const objects = [...written.values()];
    if (objects.length > 0) await act("delete", objects);
    written.clear();
    for (const { kind, name } of objects)
      if (/^(Glob|Loc)alization$/.test(kind)) await forgetHistory(name);
  });

  const latest = (override: KubeObject) => latestRevision(as(), overrideNameOf(override));
  return {
    as,
    commit,
    act,
    latest,
    apply: (...objects: object[]) => commit(change(objects)),
    approve: (override: KubeObject, members?: Member[]) =>
      decide(as("reviewer"), {
        revisions: [latest(override).revision],
        decision: "Approved",
        clusters: members?.map(clusterKey),
      }),
    /** The waiting revisions whose names have this word. */
    inbox: (q: string) => listApprovals(as(), inboxContract.input.parse({ q })).items,
  };
}
