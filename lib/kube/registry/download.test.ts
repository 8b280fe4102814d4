import { once } from "node:events";
import { createServer } from "node:net";
import type { AddressInfo } from "node:net";
import { expect, onTestFinished, test, vi } from "vitest";
import { serveImages } from "@/test/support/image-server";
import { basic, download } from "./download";

test("a login for loopback never goes to a proxy, which other hosts are asked through", async () => {
  const heard: string[] = [];
  const proxy = createServer((socket) =>
    socket.once("data", (data) => {
      heard.push(String(data).split("\r\n")[0]);
      socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
    }),
  );
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  const registry = await serveImages();
  onTestFinished(() => {
    vi.unstubAllEnvs();
    proxy.close();
    registry.close();
  });
  const address = `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`;
  for (const name of ["http_proxy", "https_proxy"]) vi.stubEnv(name, address);
  for (const name of ["no_proxy", "NO_PROXY"]) vi.stubEnv(name, "");

  const login = basic({ username: "robot", password: "secret" });
  await download(new URL(`http://${registry.host}/v2/`), login);
  expect([heard, registry.requests]).toEqual([[], [{ path: "/v2/", ...login }]]);

  await expect(download(new URL("https://registry.invalid/v2/"))).rejects.toThrow("403");
  expect(heard).toEqual(["CONNECT registry.invalid:443 HTTP/1.1"]);
});
