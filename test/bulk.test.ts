import { expect, test } from "vitest";
import * as contract from "@/lib/contract/changes";
import { commitChange, previewChange } from "@/lib/service/changes";
import { exportObjects } from "@/lib/service/export";
import { App } from "./support/app";
import { change } from "./support/changes";
import { useControllers } from "./support/controllers";
import { configMap } from "./support/objects";
import { failureOf, useService } from "./support/service";

const { as, apply } = useService(useControllers());

test("all that match are exported and deleted together, but never one that the preview did not show", async () => {
  const { space } = await App.create();
  const feed = (name: string, tier: string) => {
    const plain = configMap(space, name);
    return { ...plain, metadata: { ...plain.metadata, labels: { tier } } };
  };
  await apply(feed("a", "old"), feed("b", "old"), feed("kept", "new"));
  const asking = (matching: object) =>
    contract.change.parse({ action: "delete", matching: { list: "feeds", ...matching } });
  const request = asking({ q: `${space} tier notin (new)` });
  const names = ({ hub }) => hub.items.map(({ object, action }) => `${action} ${object.name}`);

  const { text } = exportObjects(as(), request);
  expect(names(await previewChange(as(), change([text])))).toEqual(["Unchanged a", "Unchanged b"]);

  const shown = await previewChange(as(), request);
  await apply(feed("late", "old"));
  const { code, preview } = await failureOf(() =>
    commitChange(as(), { ...request, previewId: shown.id }),
  );
  expect([code, ...names(preview)]).toEqual(["Stale", "Delete a", "Delete b", "Delete late"]);
  await commitChange(as(), { ...request, previewId: preview.id });
  expect(names(await previewChange(as(), asking({ q: space })))).toEqual(["Delete kept"]);

  for (const [matching, words] of [
    [request.matching, "Nothing matches"],
    [{ q: `${space} tier in (new` }, "Close the list"],
    [{ q: space, health: "Failed" }, "has no filter health"],
    [{ list: "clusters", q: space, app: `${space}/app` }, "Without a shade"],
  ] as const)
    expect((await failureOf(() => commitChange(as(), asking(matching)))).message).toContain(words);
});

test("a misspelt filter is refused, since without it everything would match", () => {
  const matching = { list: "clusters", selector: "env=test" };
  for (const { input } of [contract.previewChange, contract.commitChange, contract.exportObjects])
    expect(input.safeParse({ action: "delete", matching }).error?.message).toContain("selector");
});
