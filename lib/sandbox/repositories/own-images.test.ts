import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { ImageInspector } from "@/lib/kube/registry/inspector";
import { routeTo } from "@/lib/model/image";
import { runsOn } from "../kubelet/images";
import { listenOnLoopback } from "./loopback";
import { serveOwnImages } from "./own-images";

const read = (path: string) => readFileSync(join("examples", path), "utf8");

test("the examples' images are served, on another port if need be, and run where their manifests say", async () => {
  const squatter = await listenOnLoopback(() => ({ status: 500 }));
  const registry = await serveOwnImages(squatter.port);
  onTestFinished(async () => void (await Promise.all([squatter.close(), registry.close()])));

  const version = /appVersion: "?([\d.]+)/.exec(read("charts/cache/Chart.yaml"))![1];
  const images = readdirSync("examples", { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(".yaml"))
    .map((path) => read(path).replace("{{ .Chart.AppVersion }}", version))
    .flatMap((text) => text.match(/registry\.example\/\S+:\S+/g) ?? []);
  const missing = [];
  for (const image of images) {
    const route = routeTo(image, { mirrors: { "registry.example": registry.url } });
    const result = await new ImageInspector().inspect({ location: route.location, logins: [] });
    if ("error" in result) missing.push(image);
    else
      for (const each of ["amd64", "arm64"])
        expect(runsOn(image, each), image).toBe(result.platforms.includes(`linux/${each}`));
  }
  expect(missing).toEqual(["registry.example/media/watermark:0.1.0"]);
});
