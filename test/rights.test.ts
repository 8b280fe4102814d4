import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { RULES } from "@/lib/contract/access";
import { listActivity } from "@/lib/contract/activity";
import { commitChange, previewChange } from "@/lib/contract/changes";
import { listClusters } from "@/lib/contract/clusters";
import { decide, listApprovals } from "@/lib/contract/overrides";
import { EVENTS_PATH, EVENTS_RULE, getSession } from "@/lib/contract/session";
import { getSubscription, listSubscriptions } from "@/lib/contract/subscriptions";
import { loadContext } from "@/lib/cli/hub";
import { feedKey, feedOf } from "@/lib/model/feed";
import { manifests } from "@/lib/model/resources";
import { Accounts } from "@/lib/service/accounts";
import { watchTopics } from "@/lib/service/events";
import { App, clearApps, forgetHistory, live, manifestOf, revisionsOf } from "./support/app";
import { change, overrideOf, subscription } from "./support/changes";
import { berth } from "./support/cli";
import { clusterKey } from "./support/clusters";
import { allEndpoints, allRoutes, startTeamConsole, type TeamConsole } from "./support/console";
import { Controllers } from "./support/controllers";
import { fleet, helm } from "./support/fleet";
import { configMap, deployment, namespace, secret } from "./support/objects";
import { createTeam, createUser, type Team, type User } from "./support/teams";

const controllers = new Controllers({ activityEntries: 1000 });
let site: TeamConsole;
let ours: Team, theirs: Team;
let viewer: User, approver: User, admin: User, stranger: User;

function documentsOf({ space }: Team) {
  const web = deployment(space, "web", 1);
  const login = secret(space, "login", { stringData: { password: `sekret-${space}` } });
  const feeds = [namespace(space), web, login];
  const app = subscription(space, "app", feeds);
  const waiting = overrideOf(`${space}-later`, web, { metadata: { labels: { later: space } } });
  const rollout = {
    apiVersion: "berth.dev/v1alpha1",
    kind: "RolloutPolicy",
    metadata: app.metadata,
    spec: { subscription: "app", stages: [{ name: "all", clusterAffinity: {} }] },
  };
  return { web, login, app, waiting, all: [...feeds, rollout, app, waiting] };
}

async function submit(user: User, objects: object[], action?: "delete") {
  const { status, body } = await site.call(user, commitChange, change(objects, action));
  expect(status, body.message).toBe(200);
}

beforeAll(async () => {
  await controllers.start();
  [viewer, approver, admin, stranger] = await Promise.all([
    createUser("berth-viewer"),
    createUser("berth-viewer", "berth-approver"),
    createUser("berth-admin"),
    createUser(),
  ]);
  [ours, theirs] = await Promise.all([createTeam([1]), createTeam([1, 2])]);
  site = await startTeamConsole(controllers.view);
  await Promise.all(
    [ours, theirs].map(async (team) => {
      const { all, waiting } = documentsOf(team);
      // The hub takes a moment to load a new Grant.
      await vi.waitFor(() => submit(team.editor, all.slice(0, -1)));
      await new App(team.space).ready();
      await submit(team.editor, [waiting]);
      await vi.waitUntil(async () => (await revisionsOf(waiting.metadata.name)).length);
    }),
  );
});

afterAll(async () => {
  for (const team of [ours, theirs]) await submit(team.editor, documentsOf(team).all, "delete");
  for (const { space } of [ours, theirs]) {
    await new App(space).gone();
    await forgetHistory(`${space}-later`);
  }
  await clearApps();
  site.close();
  await controllers.stop();
});

describe("every route", () => {
  async function rulesOfRoutes() {
    const known = [
      ...(await allEndpoints()),
      { method: "GET", path: EVENTS_PATH, rule: EVENTS_RULE },
    ];
    return (await allRoutes()).map(({ method, path }) => ({
      method,
      path,
      rule: known.find((each) => each.method === method && each.path === path)?.rule,
    }));
  }

  test("has a rule", async () => {
    const routes = await rulesOfRoutes();
    expect(routes.filter(({ rule }) => !RULES.includes(rule))).toEqual([]);
    // A route that writes, or that is open to all, is not added without a look at these lists.
    const pathsWith = (test) =>
      routes
        .filter(test)
        .map(({ path }) => path)
        .sort();
    expect(pathsWith(({ rule }) => rule === "signedIn")).toEqual([
      "/api/events",
      // These three ask the hub itself, as the caller.
      "/api/foreign/kinds",
      "/api/foreign/object",
      "/api/foreign/objects",
      "/api/session",
      "/api/signout",
    ]);
    const onlyReads = /\/(previews|drafts|what-if|pod-tests|exports)$/;
    expect(
      pathsWith(
        ({ method, rule, path }) => method !== "GET" && /^read/.test(rule) && !onlyReads.test(path),
      ),
    ).toEqual([]);
  });

  test.each([
    ["nobody", () => undefined, []],
    ["a user without a role", () => stranger, ["signedIn"]],
    ["a viewer", () => viewer, ["signedIn", "read", "readFleet"]],
    ["a team's editor", () => ours.editor, ["signedIn", "read", "edit"]],
    ["an approver", () => approver, ["signedIn", "read", "readFleet", "approve"]],
    ["an admin", () => admin, RULES],
  ])("keeps to it for %s", async (_, userOf, met: readonly string[]) => {
    const user = userOf();
    const [seen, wanted] = [{}, {}];
    for (const route of await rulesOfRoutes()) {
      // The rule comes before the input, so an empty one tells a refusal from a way in, and writes nothing.
      const answer = await site.send(user, route);
      await answer.body?.cancel();
      const name = `${route.method} ${route.path}`;
      seen[name] = [200, 400, 404].includes(answer.status) ? "let in" : answer.status;
      wanted[name] = met.includes(route.rule) ? "let in" : user ? 403 : 401;
    }
    expect(seen).toEqual(wanted);
  });

  test("is shut to nobody without the gate too", async () => {
    for (const { method, path, handle } of await allRoutes()) {
      const answer = await handle(new Request(site.url + path, { method }), { params: {} });
      expect([path, answer.status]).toEqual([path, 401]);
    }
  });

  test("tells another namespace's editor nothing of a team", async () => {
    const inputsOf = async (team: Team, member: 1 | 2) => {
      const { all, web, login, waiting } = documentsOf(team);
      const app = { namespace: team.space, name: "app" };
      const [{ metadata }] = await revisionsOf(waiting.metadata.name);
      const cluster = clusterKey(member);
      return [
        { revision: metadata.name, revisions: [metadata.name] },
        { namespace: `member-${member}`, name: `member-${member}` },
        ...all.map(feedOf),
        { ...app, to: 1 },
        { text: JSON.stringify(all.at(-2)) },
        ...[web, login].map((feed) => ({ ...app, cluster, feed: feedKey(feedOf(feed)) })),
        {
          ...app,
          cluster,
          feed: feedKey(feedOf(web)),
          others: "all",
          yaml: JSON.stringify({ ...web, spec: { ...web.spec, paused: true } }),
        },
        ...["apply", "delete"].map((action) => change(all, action)),
        ...[team.space, `member-${member}`].map((q) => ({ q })),
        { colour: "revision", app: `${team.space}/app` },
        ...["clusters", "subscriptions", "feeds", "overrides"].map((list) => ({
          action: "delete",
          matching: { list },
        })),
        { action: "pause", objects: [feedOf(all.at(-2))] },
      ];
    };
    const inputs = [...(await inputsOf(ours, 1)), ...(await inputsOf(theirs, 2))];
    const endpoints = (await allEndpoints()).filter(
      ({ rule, path }) => rule === "read" && path !== "/api/schema",
    );

    async function pathsThatName(user: User, words: string[]) {
      const paths = new Set();
      for (const endpoint of endpoints) {
        const fitting = inputs.flatMap(
          (input) => JSON.stringify(endpoint.input.safeParse(input).data) ?? [],
        );
        for (const input of new Set(fitting)) {
          const { status, body } = await site.call(user, endpoint, JSON.parse(input));
          expect(status, `${endpoint.path} ${body.message}`).toBeLessThan(500);
          // A refusal may repeat what was asked for.
          const news = status === 200 ? words : words.filter((word) => !input.includes(word));
          if (news.some((word) => JSON.stringify(body).includes(word))) paths.add(endpoint.path);
        }
      }
      return [...paths];
    }
    const words = [theirs.space, "member-2"];
    expect(await pathsThatName(ours.editor, words)).toEqual([]);
    // The same questions do find the team for those who may see it.
    expect((await pathsThatName(viewer, words)).length).toBeGreaterThan(endpoints.length * 0.7);
  });
});

describe("a team's editor", () => {
  test("sees the team's own apps, clusters and counts, as they are", async () => {
    const read = async (endpoint, input?) => (await site.call(ours.editor, endpoint, input)).body;
    expect(await read(listSubscriptions)).toMatchObject({
      total: 1,
      items: [{ namespace: ours.space, health: "Ready" }],
    });
    expect(await read(listClusters)).toMatchObject({
      total: 1,
      items: [{ name: "member-1", apps: 1 }],
    });
    expect(await read(listApprovals)).toMatchObject({
      total: 1,
      items: [{ author: ours.editor.name }],
    });
    expect(await read(getSession)).toMatchObject({
      user: ours.editor.name,
      waiting: 1,
      rights: {
        teams: [{ team: ours.space, edits: true }],
        denied: { approve: expect.stringContaining("berth-approver") },
      },
    });
    await expect.poll(async () => (await read(listActivity)).users).toEqual([ours.editor.name]);
    const other = await site.call(ours.editor, getSubscription, {
      namespace: theirs.space,
      name: "app",
    });
    expect(other.status).toBe(404);
  });

  test("ships a Secret without any right to the hub's, and writes as themselves", async () => {
    const { login } = documentsOf(ours);
    expect((await live(1, login)).data).toEqual({ password: btoa(`sekret-${ours.space}`) });
    const stored = await fleet.hub.get(manifests, manifestOf(login));
    expect(stored.metadata.annotations["berth.dev/author"]).toBe(ours.editor.name);
  });

  test("can neither preview nor commit what reads, overrides or ships another team's", async () => {
    const { web, login, app } = documentsOf(theirs);
    const attempts = [
      change([subscription(ours.space, "thief", [login])]),
      change([overrideOf("meddle", web, { spec: { replicas: 0 } })]),
      change([
        overrideOf(
          "meddle",
          login,
          [{ op: "copy", from: "/data", path: "/metadata/annotations" }],
          { namespace: "member-1" },
        ),
      ]),
      change([configMap(theirs.space, "planted")]),
      change([web]),
      change([web], "delete"),
      change([app]),
    ];
    for (const attempt of attempts)
      for (const endpoint of [previewChange, commitChange]) {
        const { status, body } = await site.call(ours.editor, endpoint, attempt);
        expect([status, body.message]).toEqual([
          403,
          expect.stringMatching(/outside the Grant|may not create/),
        ]);
      }
  });

  test("has a command line through the console, and is told of it", async () => {
    await expect(loadContext(ours.editor.hub)).rejects.toThrow("add --console URL");
    const run = (command: string, object: object, BERTH_TOKEN = ours.editor.token) =>
      berth([command, "--console", site.url, "-f", "-"], {
        input: JSON.stringify(object),
        env: { BERTH_TOKEN },
        all: true,
      }).then(({ exitCode, all }) => [exitCode, all]);
    const note = configMap(ours.space, "by-command");
    const stored = () => fleet.hub.get(manifests, manifestOf(note));
    expect(
      await Promise.all([
        run("apply", note),
        run("plan", configMap(theirs.space, "planted")),
        run("apply", { ...note, metadata: {} }),
      ]),
    ).toEqual([
      [0, expect.stringContaining("by-command")],
      [1, expect.stringContaining("outside the Grant")],
      [2, expect.stringMatching(/:1:\d+: .*name/)],
    ]);
    expect((await stored()).metadata.annotations["berth.dev/author"]).toBe(ours.editor.name);
    expect(await run("delete", note)).toEqual([0, expect.anything()]);
    expect(await stored()).toBeUndefined();
  });

  test("hears only of the team's own changes, through no watch of its own", async () => {
    const context = await new Accounts({ fleet: controllers.view, helm }).contextOf({
      token: ours.editor.token,
    });
    const watch = vi.spyOn(controllers.view.hub, "watch");
    const topics = [];
    onTestFinished(watchTopics(context, (topic) => topics.push(topic)));
    onTestFinished(() => watch.mockRestore());
    for (const [team, isHeard] of [
      [theirs, false],
      [ours, true],
    ] as const) {
      const note = configMap(team.space, "note");
      await submit(team.editor, [note]);
      await submit(team.editor, [note], "delete");
      expect(topics.includes("feeds")).toBe(isHeard);
    }
    expect(watch).not.toHaveBeenCalled();

    for (const team of [ours, theirs]) {
      const entry = configMap(team.space, "entry");
      for (const action of [undefined, "delete"] as const)
        await submit(team.editor, [entry], action);
      const query = { q: `${team.space}/entry`, action: "Deleted" };
      await vi.waitUntil(async () => (await site.call(viewer, listActivity, query)).body.total);
      expect(topics.splice(0).includes("activity")).toBe(team === ours);
    }
  });
});

test("a viewer may preview a change, but none of a Secret", async () => {
  const { web, login } = documentsOf(ours);
  const plain = await site.call(
    viewer,
    previewChange,
    change([overrideOf("try", web, { spec: { replicas: 3 } })]),
  );
  expect(plain.body.forbidden).toBe("You may not create globalizations.");
  const copy = [{ op: "copy", from: "/data", path: "/metadata/annotations" }];
  for (const guess of [login, overrideOf("try", login, copy)])
    expect((await site.call(viewer, previewChange, change([guess]))).status).toBe(403);
});

test("an approver decides in their own name", async () => {
  const [{ metadata }] = await revisionsOf(`${theirs.space}-later`);
  const { body } = await site.call(approver, decide, {
    revisions: [metadata.name],
    decision: "Approved",
  });
  expect(body.decided).toMatchObject([{ outcome: `Approved by ${approver.name}` }]);
});
