import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { tokenConnection } from "./connection";
import { Transport } from "./transport";

/** Asks a gateway that stands where an API server should. */
async function ask(gateway: RequestListener) {
  const server = createServer(gateway).listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  const transport = new Transport(tokenConnection(`http://127.0.0.1:${port}`, "token"));
  onTestFinished(() => transport.close().then(() => void server.close()));
  return transport.read({ path: "/version" });
}

test("an answer that breaks off counts as no answer", async () => {
  const answer = ask((_, response) => response.write('{"kind":', () => response.destroy()));
  await expect(answer).rejects.toMatchObject({ name: "KubeError", status: 0 });
});

test.each(["Bad gateway", "null", '{"code":404}'])(
  "a gateway's error %j keeps its HTTP status",
  async (body) => {
    const answer = ask((_, response) =>
      response.writeHead(502, { "content-type": "application/json" }).end(body),
    );
    await expect(answer).rejects.toMatchObject({ status: 502, message: body });
  },
);

test.each(["404 page not found\n", "<h1>Not Found</h1>", '{"message":"no route"}'])(
  "a gateway's own 404, %j, does not say that an object is absent",
  async (body) => {
    const answer = ask((_, response) => response.writeHead(404).end(body));
    await expect(answer).rejects.toMatchObject({ name: "KubeError", status: 0 });
  },
);
