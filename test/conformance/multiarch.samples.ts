import { expect, test } from "vitest";
import { parse } from "yaml";
import { namespaces } from "@/lib/model/core-resources";
import { readInput } from "@/lib/model/input";
import { App } from "../support/app";
import { clientOf, on } from "../support/clusters";
import { useControllers } from "../support/controllers";
import { createNamespace } from "../support/fleet";
import { runPod, untilInForce, untilPod } from "../support/pod-placement";
import { filesIn } from "./outside";

useControllers();

test.each(filesIn("samples/multiarch"))(
  "$name places pods, except in a namespace that opts out",
  async (file) => {
    expect(readInput([file], "default")).toHaveLength(1);
    await (await App.create()).deliver([parse(file.text)], { subscribers: [on(2)] });
    await untilInForce(2);

    const [placed, excluded] = [
      await createNamespace(clientOf(2)),
      await createNamespace(clientOf(2)),
    ];
    const labels = { "multiarch.openshift.io/exclude-pod-placement": "" };
    await clientOf(2).mergePatch(namespaces, { name: excluded }, { metadata: { labels } });
    const run = (namespace: string) =>
      runPod(2, { namespace, name: "pod" }, ["registry.example/media/thumbnailer:2.0.1"]);

    const { spec } = await untilPod(
      2,
      await run(placed),
      ({ status }) => status.phase === "Running",
    );
    // The member's last two nodes are its arm64 ones.
    expect(spec.nodeName).toMatch(/node-[56]$/);
    expect((await run(excluded)).spec.schedulingGates).toBeUndefined();
  },
);
