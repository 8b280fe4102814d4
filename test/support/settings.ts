import { expect } from "vitest";
import { App, fieldOnMembers, store } from "./app";
import { uniqueName } from "./fleet";
import { configMap } from "./objects";
import { NOW, override } from "./overrides";

export const from = (value: string) => ({ data: { from: value } });
export const everywhere = (value: string) => [value, value, value];

/** An app of one ConfigMap, whose field `from` tells what has shipped. */
export async function deliverSettings(spec: Parameters<App["edit"]>[0] = {}) {
  const app = await App.create();
  const settings = configMap(app.space, "settings");
  await app.deliver([settings], spec);
  await app.ready();
  const values = () => fieldOnMembers(settings, "data", "from");

  /** The values once a later ApplyNow override has arrived, and so all that came before it. */
  async function settled() {
    const mark = uniqueName();
    await override(settings, { data: { [mark]: "set" } }, NOW);
    await expect.poll(() => fieldOnMembers(settings, "data", mark)).toEqual(everywhere("set"));
    return values();
  }
  const updateFeed = () =>
    store(configMap(app.space, "settings", { from: "feed", new: uniqueName() }));
  return { app, settings, values, settled, updateFeed };
}
