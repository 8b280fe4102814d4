import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { pushImage } from "@/lib/sandbox/repositories/images";
import type { Handler } from "@/lib/sandbox/repositories/loopback";
import { Registry } from "@/lib/sandbox/repositories/registry";

type Login = { username: string; password: string };

/** An image registry on loopback that can fail, hang or answer in a test's own way. */
export async function serveImages(login?: Login) {
  const registry = new Registry(login);
  const held: (() => void)[] = [];
  const state = {
    mode: "up" as "up" | "down" | "hanging",
    intercept: undefined as
      ((...asked: Parameters<Handler>) => ReturnType<Handler> | undefined | false) | undefined,
    requests: [] as { path: string; authorization?: string }[],
  };
  const server = createServer((request, response) => {
    const url = new URL(`http://${request.headers.host}${request.url}`);
    const { authorization } = request.headers;
    state.requests.push({ path: url.pathname, authorization });
    const answer = () => {
      const { status, headers, body } =
        (state.mode === "down" && { status: 503, headers: {}, body: "" }) ||
        state.intercept?.(url, authorization) ||
        registry.handle(url, authorization);
      response.writeHead(status, headers).end(body);
    };
    if (state.mode === "hanging") held.push(answer);
    else answer();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  return Object.assign(state, {
    host,
    registry,
    /** Returns the image's full name. */
    push(name: string, ...architectures: string[]) {
      pushImage(registry, name, "1", architectures);
      return `${host}/${name}:1`;
    },
    lookUpsOf: (name: string) =>
      state.requests.filter(({ path }) => path === `/v2/${name}/manifests/1`).length,
    recover() {
      state.mode = "up";
      for (const answer of held.splice(0)) answer();
    },
    close: () => void server.close().closeAllConnections(),
  });
}

export function pullSecret(namespace: string, host: string, login: Login) {
  const config = JSON.stringify({ auths: { [host]: login } });
  return {
    apiVersion: "v1",
    kind: "Secret",
    metadata: { namespace, name: "pull" },
    type: "kubernetes.io/dockerconfigjson",
    data: { ".dockerconfigjson": btoa(config) },
  };
}
