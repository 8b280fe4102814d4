import { expect, test } from "vitest";
import { feedOf } from "@/lib/model/feed";
import { draftOf } from "@/lib/model/hub-state";
import { overrideOf } from "@/test/support/changes";
import { manifest } from "@/test/support/memory-hub";
import { configMap, secret } from "@/test/support/objects";
import { shownFeed, shownSource } from "./shown";

const PASSWORD = "hunter2-hunter2";
const login = secret("shop", "login", { stringData: { password: PASSWORD } });

test.each([
  ["in lower case", { ...login, kind: "secret" }],
  ["under another group", { ...login, apiVersion: "core/v1" }],
  ["inside a List", { apiVersion: "v1", kind: "List", metadata: { name: "all" }, items: [login] }],
])("a Secret that kubectl stored %s is hidden, as a Manifest and as delivered", (_, template) => {
  for (const text of [
    shownSource(draftOf(), manifest(template)),
    shownFeed(draftOf(), "member-1", template),
  ]) {
    expect(text).toContain(`name: ${feedOf(template).name}`);
    expect(text).not.toContain(PASSWORD);
  }
});

test.each(["kapp.k14s.io/original", "clusternet.io/last-applied-configuration"])(
  "an override of a Secret is shown without the copy of it in %s",
  (key) => {
    const annotated = (target) => {
      const override = overrideOf("patch", target, { stringData: { password: PASSWORD } });
      const annotations = { [key]: JSON.stringify(override), owner: "payments" };
      return shownSource(draftOf(), { ...override, metadata: { name: "patch", annotations } });
    };
    expect(annotated(login)).toContain("owner: payments");
    expect(annotated(login)).not.toContain(PASSWORD);
    expect(annotated(configMap("shop", "settings"))).toContain(key);
  },
);
