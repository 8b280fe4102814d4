import { request as send } from "node:http";
import { text } from "node:stream/consumers";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { EVENTS_PATH, getSession } from "@/lib/contract/session";
import { Fleet } from "@/lib/fleet/fleet";
import { ATTEMPTS, type TeamSettings } from "@/lib/http/team-door";
import { secrets } from "@/lib/model/core-resources";
import { connect } from "@/lib/sandbox/access";
import { BELIEF_MS } from "@/lib/service/belief";
import { SESSIONS } from "@/lib/service/session-store";
import { clearApps, resourceOf } from "./support/app";
import { startTeamConsole } from "./support/console";
import { fleet, uniqueName } from "./support/fleet";
import { CLIENT, serveOidc } from "./support/oidc";
import { startProxy } from "./support/proxy";
import { bindingOf } from "./support/team-documents";
import { bind, createUser } from "./support/teams";

/** As behind a proxy: every replica has this one address, and a port of its own. */
const PUBLIC = "https://berth.example.com";
const viewers = uniqueName("viewers");
const PEOPLE = {
  viewer: { email: "zoë@example.com", groups: ["everyone", viewers] },
  joiner: {
    email: "joiner@example.com",
    groups: Array.from({ length: 150 }, (_, n) => `a-group-with-a-long-name-${n}`),
  },
  upstart: { email: "upstart@example.com", groups: ["system:masters"] },
  unverified: { email: "admin@example.com", email_verified: false },
  nameless: {},
};

const stop = new AbortController();
const view = new Fleet(fleet.hub);
let provider: Awaited<ReturnType<typeof serveOidc>>;

beforeAll(async () => {
  provider = await serveOidc(PEOPLE);
  provider.register(PUBLIC);
  await bind(bindingOf("berth-viewer", { kind: "Group", name: `oidc:${viewers}` }));
  await view.start(stop.signal);
});
afterAll(async () => {
  stop.abort();
  provider.close();
  await clearApps();
});

async function startReplica(oidc: Partial<TeamSettings["oidc"]> = {}) {
  const replica = await startTeamConsole(view, {
    publicUrl: new URL(PUBLIC),
    behindProxy: true,
    oidc: {
      issuer: new URL(provider.issuer),
      clientId: CLIENT.id,
      clientSecret: CLIENT.secret,
      scopes: "openid email profile",
      usernameClaim: "email",
      groupsClaim: "groups",
      prefix: "oidc:",
      ...oidc,
    },
  });
  onTestFinished(replica.close);
  return replica;
}

/** Keeps cookies. What it asks of the public address goes to `replica`, as through a proxy. */
class Browser {
  cookies = new Map<string, string>();

  constructor(public replica: { url: string }) {}

  async visit(target: string, form?: object, more: object = {}) {
    const url = new URL(target, PUBLIC);
    const { hostname, port } = url.origin === PUBLIC ? new URL(this.replica.url) : url;
    const cookie = [...this.cookies].map((pair) => pair.join("=")).join("; ");
    const headers = { host: url.host, cookie, ...more };
    const options = { hostname, port, path: url.pathname + url.search, headers, agent: false };
    const answer = await new Promise<import("node:http").IncomingMessage>((resolve, reject) =>
      send({ ...options, method: form ? "POST" : "GET" }, resolve)
        .on("error", reject)
        .end(form && String(new URLSearchParams({ ...form }))),
    );
    for (const line of answer.headers["set-cookie"] ?? []) {
      const [, name, value] = /^([^=]+)=([^;]*)/.exec(line);
      if (value) this.cookies.set(name, value);
      else this.cookies.delete(name);
    }
    const { location } = answer.headers;
    return {
      status: answer.statusCode,
      headers: answer.headers,
      text: await text(answer),
      next: location && new URL(location, url).href,
    };
  }

  /** Resolves to the address at which the provider sends the browser back. */
  async atProvider(login: string, next = "/") {
    const start = await this.visit(`/auth/oidc?${new URLSearchParams({ next })}`);
    const form = await this.visit(start.next);
    const resume = await this.visit(form.next, { login });
    return (await this.visit(resume.next)).next;
  }

  async signIn(login: string, next?: string) {
    return this.visit(await this.atProvider(login, next));
  }

  async session() {
    const { status, text } = await this.visit("/api/session");
    return status === 200 ? JSON.parse(text) : status;
  }
}

function skipAhead(ms: number) {
  onTestFinished(() => void vi.useRealTimers());
  vi.setSystemTime(Date.now() + ms);
}

describe("OIDC", () => {
  test("signs a user in with their groups, on any replica, until they sign out of one", async () => {
    const [first, second] = [await startReplica(), await startReplica()];
    const browser = new Browser(first);
    expect((await browser.visit("/clusters?q=eu")).text).toContain(
      "/auth/oidc?next=%2Fclusters%3Fq%3Deu",
    );
    const callback = await browser.atProvider("viewer", "/clusters?q=eu");
    browser.replica = second;
    const { next, headers } = await browser.visit(callback);
    expect(next).toBe(`${PUBLIC}/clusters?q=eu`);
    expect(headers["set-cookie"][0]).toMatch(
      /^__Host-berth-session-0=.*; Max-Age=3600; Path=\/; HttpOnly; Secure; SameSite=Lax$/,
    );

    browser.replica = await startReplica();
    const { user, rights } = await browser.session();
    expect([user, rights.denied.readFleet, rights.denied.edit]).toEqual([
      "oidc:zoë@example.com",
      undefined,
      expect.any(String),
    ]);

    const copy = Object.assign(new Browser(first), { cookies: new Map(browser.cookies) });
    expect((await copy.visit("/clusters")).status).toBe(200);
    const out = await browser.visit("/api/signout", {});
    expect(JSON.parse(out.text).provider).toContain(`${provider.issuer}/session/end`);
    expect(await browser.session()).toBe(401);
    await expect.poll(async () => (await copy.visit("/clusters")).status).toBe(401);
  });

  test("a session holds many groups, and expires", async () => {
    const browser = new Browser(await startReplica());
    await browser.signIn("joiner");
    expect(browser.cookies.has("__Host-berth-session-1")).toBe(true);
    expect((await browser.session()).user).toBe("oidc:joiner@example.com");
    skipAhead(3601_000);
    expect(await browser.session()).toBe(401);
  });

  test("takes no answer that is replayed, or meant for another browser", async () => {
    const replica = await startReplica();
    const [own, other] = [new Browser(replica), new Browser(replica)];
    const callback = await own.atProvider("viewer");
    expect((await other.visit(callback)).text).toContain("began in another browser");
    await other.visit("/auth/oidc");
    expect((await other.visit(callback)).status).toBe(401);

    other.cookies = new Map(own.cookies);
    expect((await own.visit(callback)).status).toBe(303);
    expect((await other.visit(callback)).status).toBe(401);
    expect(await other.session()).toBe(401);
  });

  test.each([
    ["unverified", "has not verified the address"],
    ["nameless", "gave no usable claim"],
    ["unknown", "access_denied"],
  ])("refuses the %s user, and says why", async (login, why) => {
    const browser = new Browser(await startReplica());
    const { status, text } = await browser.signIn(login);
    expect([status, text, await browser.session()]).toEqual([
      401,
      expect.stringContaining(why),
      401,
    ]);
  });

  test("makes nobody a member of Kubernetes' own groups, even without a prefix", async () => {
    const browser = new Browser(await startReplica({ prefix: "" }));
    await browser.signIn("upstart");
    expect(await browser.session()).toMatchObject({
      user: "upstart@example.com",
      rights: { denied: { read: expect.any(String) } },
    });
  });

  test("says so if the provider cannot be used", async () => {
    const browser = new Browser(
      await startReplica({ issuer: new URL(`${provider.issuer}/wrong`) }),
    );
    expect(await browser.visit("/auth/oidc")).toMatchObject({
      status: 503,
      text: expect.stringContaining("cannot be used"),
    });
  });
});

describe("a Kubernetes token", () => {
  test("signs its holder in, and is not in the cookie for all to read", async () => {
    const [browser, user] = [new Browser(await startReplica()), await createUser()];
    const { next } = await browser.visit("/auth/token", {
      token: ` ${user.token}\n`,
      next: "//elsewhere.example/",
    });
    expect(next).toBe(`${PUBLIC}/elsewhere.example/`);
    expect((await browser.session()).user).toBe(user.name);
    expect([...browser.cookies.values()].join()).not.toContain(user.token.split(".")[2]);
  });

  test("loses a right that is taken away, without a new sign-in", async () => {
    const [browser, user] = [new Browser(await startReplica()), await createUser("berth-viewer")];
    await browser.visit("/auth/token", { token: user.token });
    const later = async () => {
      skipAhead(BELIEF_MS);
      return (await browser.visit("/api/subscriptions")).status;
    };
    await vi.waitFor(async () => expect(await later()).toBe(200));
    const binding = bindingOf("berth-viewer", user.subject);
    await fleet.hub.delete(resourceOf(binding), binding.metadata);
    await vi.waitFor(async () => expect(await later()).toBe(403));
  });

  test("that is revoked ends its session, and an event stream that is open", async () => {
    // The hub would go on taking a deleted account's token for ten seconds, so a proxy refuses it.
    const proxy = await startProxy(fleet.access.hub);
    onTestFinished(proxy.close);
    const site = await startTeamConsole(new Fleet(connect(proxy.access)));
    onTestFinished(site.close);
    const user = await createUser();
    // Only the stream's own timer, so that the test need not wait for it.
    vi.useFakeTimers({ toFake: ["setInterval", "clearInterval", "Date"] });
    onTestFinished(() => void vi.useRealTimers());
    const stream = await site.send(user, { method: "GET", path: EVENTS_PATH });
    let isOpen = stream.ok;
    expect(isOpen).toBe(true);
    void stream.text().then(() => (isOpen = false));
    proxy.fail(({ path }) => (path.includes("selfsubject") ? 401 : undefined));
    await vi.waitUntil(() => vi.advanceTimersByTime(BELIEF_MS) && !isOpen);
    expect((await site.call(user, getSession)).status).toBe(401);
  });

  test("is refused if it is wrong, and in the end its sender is too", async () => {
    const browser = new Browser(await startReplica());
    const from = (address: string, claimed = "") => ({
      "x-forwarded-for": `${claimed}, ${address}`,
    });
    for (let attempt = 0; attempt < ATTEMPTS.points; attempt += 2) {
      const headers = from("192.0.2.1", `198.51.100.${attempt}`);
      const form = await browser.visit("/auth/token", { token: `wrong ${attempt}` }, headers);
      const bearer = await browser.visit("/api/session", undefined, {
        ...headers,
        authorization: `Bearer wrong-${attempt}`,
      });
      expect([form.status, bearer.status]).toEqual([401, 401]);
    }
    const { token } = fleet.access.users.reviewer;
    expect(await browser.visit("/auth/token", { token }, from("192.0.2.1:4711"))).toMatchObject({
      status: 429,
      headers: { "retry-after": "60" },
    });
    expect(
      (
        await browser.visit("/api/session", undefined, {
          ...from("192.0.2.1"),
          authorization: `Bearer ${token}`,
        })
      ).status,
    ).toBe(429);
    expect((await browser.visit("/auth/token", { token }, from("192.0.2.2"))).status).toBe(303);
  });
});

test("only the public address is served, and only to its own pages", async () => {
  const browser = new Browser(await startReplica());
  const { token } = fleet.access.users.reviewer;
  expect(
    (await browser.visit("/auth/token", { token }, { origin: "https://elsewhere.example" })).status,
  ).toBe(403);
  await browser.visit("/auth/token", { token }, { origin: PUBLIC });
  for (const [headers, status] of [
    [{ origin: PUBLIC, host: "BERTH.example.com:443" }, 200],
    [{ host: "127.0.0.1" }, 403],
    [{ host: "elsewhere.example", "x-forwarded-host": "berth.example.com" }, 403],
    [{ origin: "http://berth.example.com" }, 403],
    [{ origin: "https://other.example.com" }, 403],
    [{ "sec-fetch-site": "same-site", "sec-fetch-mode": "no-cors" }, 403],
  ] as const)
    expect([headers, (await browser.visit("/api/session", undefined, headers)).status]).toEqual([
      headers,
      status,
    ]);
});

test("deleting the sessions' Secret signs everybody out", async () => {
  const browser = new Browser(await startReplica());
  const signIn = () => browser.visit("/auth/token", { token: fleet.access.users.reviewer.token });
  await signIn();
  await fleet.hub.delete(secrets, SESSIONS);
  await expect.poll(() => browser.session()).toBe(401);
  await signIn();
  expect((await browser.session()).user).toBe("reviewer");
});
