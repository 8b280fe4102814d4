import { once } from "node:events";
import { connect } from "node:tls";
import { expect, onTestFinished, test, vi } from "vitest";
import { createAuthority } from "@/lib/kube/authority";
import { ConsoleServer } from "./server";

test("a renewed certificate is served within a minute, and an unreadable one changes nothing", async () => {
  const authority = await createAuthority("test");
  const [first, second] = await Promise.all(
    ["first.example", "second.example"].map((host) => authority.issue([host])),
  );
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  onTestFinished(() => void vi.useRealTimers());
  const tls = vi.fn().mockReturnValue(first);
  const server = new ConsoleServer(false, { host: "127.0.0.1", tls });
  await server.listen(0);
  onTestFinished(() => server.close());

  async function servedAfterAMinute() {
    vi.advanceTimersByTime(60_000);
    const socket = connect(server.port, "127.0.0.1", { rejectUnauthorized: false });
    await once(socket, "secureConnect");
    const { subjectaltname } = socket.getPeerCertificate();
    socket.destroy();
    return subjectaltname;
  }
  tls.mockReturnValue({ cert: second.cert, key: first.key });
  expect(await servedAfterAMinute()).toBe("DNS:first.example");
  tls.mockReturnValue(second);
  expect(await servedAfterAMinute()).toBe("DNS:second.example");
});
