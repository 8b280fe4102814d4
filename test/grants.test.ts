import { beforeAll, describe, expect, test, vi } from "vitest";
import { GRANT_INDEX } from "@/lib/kube/admission-grants";
import { editRevision } from "@/lib/kube/helm/storage";
import { previewChange } from "@/lib/service/changes";
import { configMaps, customResourceDefinitions, secrets } from "@/lib/model/core-resources";
import { feedOf } from "@/lib/model/feed";
import { covers } from "@/lib/model/grant";
import { APPS, BERTH } from "@/lib/model/kinds/define";
import * as kinds from "@/lib/model/resources";
import { App, holdersOf, live, manifestOf, store, write } from "./support/app";
import { change, overrideOf, subscription } from "./support/changes";
import { clientOf } from "./support/clusters";
import { createNamespace, fleet, helm } from "./support/fleet";
import { APP_FILES, ChartApp, useHelm } from "./support/helm";
import { manifest } from "./support/memory-hub";
import { configMap, namespace, secret } from "./support/objects";
import { bindingOf, grantOf } from "./support/team-documents";
import { bind, createTeam, createUser, type Team } from "./support/teams";

const { hub } = fleet;
const bed = useHelm();
const RBAC = "rbac.authorization.k8s.io";
const KINDS = {
  customKinds: [
    { group: "example.com", kind: "Widget" },
    { group: RBAC, kind: "ClusterRoleBinding" },
  ],
  clusterKinds: [
    { group: RBAC, kind: "ClusterRole", names: ["ours"] },
    { group: "example.com", kind: "Gadget" },
  ],
};

let ours: Team, theirs: Team;
let theirLogin, theirOverride;

/** What the hub says to a dry run by the team's editor. */
function tryToCreate(object, team = ours) {
  return team.editor.hub.create(kinds.hubKindOf(object), object, { dryRun: true }).then(
    () => "accepted",
    (error) => error.message,
  );
}

function chartIn(space: string, spec: object = {}) {
  const base = { ...bed.charts.http, chart: "app", targetNamespace: space };
  return {
    apiVersion: APPS,
    kind: "HelmChart",
    metadata: { namespace: space, name: "shop" },
    spec: { ...base, ...spec },
  };
}

beforeAll(async () => {
  [ours, theirs] = await Promise.all([createTeam([1], KINDS), createTeam([1, 2])]);
  for (const team of [ours, theirs])
    await vi.waitFor(async () =>
      expect(await tryToCreate(manifest(namespace(team.space)), team)).toBe("accepted"),
    );
  theirLogin = secret(theirs.space, "login", { stringData: { password: "their-sekret" } });
  theirOverride = overrideOf(`${theirs.space}-tweak`, configMap(theirs.space, "settings"), {});
  await Promise.all([store(theirLogin), write(kinds.globalizations, theirOverride)]);
});

describe.concurrent("admission", () => {
  test("and the engine agree on which feeds are a team's", async () => {
    const { space } = ours;
    const cases = [
      [true, "v1", "ConfigMap", space],
      [true, "apps/v1", "Deployment", space],
      [true, "v1", "Namespace", undefined, space],
      [true, "example.com/v1", "Widget", space],
      [true, "example.com/v1", "Gadget"],
      [true, `${RBAC}/v1`, "ClusterRole", undefined, "ours"],
      [false, `${RBAC}/v1`, "ClusterRole", undefined, "another"],
      [false, "v1", "Secret", theirs.space],
      [false, "v1", "Secret", `${space}-2`],
      [false, "v1", "Secret"],
      [false, "v1", "Namespace", undefined, theirs.space],
      [false, "v1", "List", space],
      // A member would ignore the namespace of these.
      [false, "v1", "Namespace", space, theirs.space],
      [false, `${RBAC}/v1`, "ClusterRoleBinding", space],
      [false, "other.example.com/v1", "Widget", space],
    ] as const;
    const terms = { team: space, targetNamespaces: [space], ...KINDS };
    for (const [isOurs, apiVersion, kind, namespace, name = "thing"] of cases) {
      const object = { apiVersion, kind, metadata: { name, namespace } };
      const documents = [
        manifest(object),
        overrideOf("x", object, {}),
        overrideOf("x", object, {}, { namespace: "member-1" }),
        subscription(space, "x", [object]),
      ];
      const answers = await Promise.all(documents.map((each) => tryToCreate(each)));
      const wanted = isOurs
        ? "accepted"
        : expect.stringMatching(/No Grant of yours covers|does not cover all/);
      expect([object, covers(terms, feedOf(object)), ...answers]).toEqual([
        object,
        isOurs,
        ...documents.map(() => wanted),
      ]);
    }
  });

  test("keeps kubectl from reading, changing or shipping another team's Secret", async () => {
    const { kubectl } = ours.editor;
    const { name, namespace } = manifestOf(theirLogin);
    const stored = await hub.get(kinds.manifests, { name, namespace });
    const copy = '[{"op":"copy","from":"/template/stringData/password","path":"/metadata/name"}]';
    const own = configMap(ours.space, "own");
    const outputs = await Promise.all([
      kubectl([
        "get",
        "manifests,secrets,feedsnapshots,descriptions,globalizations",
        "-A",
        "-o",
        "yaml",
      ]),
      kubectl(["patch", "manifest", name, "-n", namespace, "--type=json", "-p", copy]),
      kubectl(["replace", "-f", "-"], { ...stored, template: own }),
      kubectl(["delete", "manifest", name, "-n", namespace]),
      kubectl(["delete", "globalization", theirOverride.metadata.name]),
      kubectl(["create", "-f", "-"], subscription(ours.space, "thief", [theirLogin])),
      kubectl(["create", "-f", "-"], subscription(theirs.space, "planted", [own])),
    ]);
    for (const output of outputs) {
      expect(output).toMatch(/forbidden/i);
      expect(output).not.toContain("their-sekret");
    }
    expect(await hub.get(kinds.manifests, { name, namespace })).toEqual(stored);
    expect(await kubectl(["create", "-f", "-"], manifest(own))).toMatch(/created$/);
    expect(await kubectl(["delete", "-f", "-"], manifest(own))).toMatch(/deleted[^\n]*$/);
  });

  test("keeps an override with its feed, and a chart with its own Secrets", async () => {
    const { space, editor } = ours;
    const mine = await write(
      kinds.globalizations,
      overrideOf(`${space}-mine`, configMap(space, "settings"), {}),
    );
    await vi.waitFor(async () => {
      const latest = await hub.get(kinds.globalizations, mine.metadata);
      const moved = { ...latest, spec: { ...latest.spec, feed: feedOf(theirLogin) } };
      await expect(editor.hub.replace(kinds.globalizations, moved)).rejects.toThrow(
        "stays with its feed",
      );
    });
    const answers = await Promise.all(
      [
        { ...overrideOf("x", theirLogin, {}), spec: {} },
        chartIn(space, { chartPullSecret: { name: "pull" } }),
        chartIn(space, { chartPullSecret: { name: "pull", namespace: theirs.space } }),
        chartIn(space, { targetNamespace: theirs.space }),
        subscription(space, "x", [chartIn(theirs.space)]),
      ].map((each) => tryToCreate(each)),
    );
    expect(answers).toEqual([
      expect.stringContaining("must name its feed"),
      "accepted",
      expect.stringContaining("chart's own namespace"),
      expect.stringContaining("targetNamespace is outside"),
      expect.stringContaining("does not cover"),
    ]);
  });

  test("keeps its copy of the Grants from all who may write ConfigMaps", async () => {
    const user = await createUser();
    await bind(bindingOf("cluster-admin", user.subject, GRANT_INDEX.namespace));
    const dryRun = { dryRun: true };
    await vi.waitFor(() =>
      user.hub.create(configMaps, configMap(GRANT_INDEX.namespace, "other"), dryRun),
    );
    const wider = { data: { [ours.space]: `namespace ${theirs.space}` } };
    await expect(user.hub.mergePatch(configMaps, GRANT_INDEX, wider, dryRun)).rejects.toThrow(
      "Edit the Grants instead",
    );
    await expect(hub.delete(configMaps, GRANT_INDEX, dryRun)).rejects.toThrow(
      "only with its namespace",
    );
    await hub.mergePatch(configMaps, GRANT_INDEX, { data: { stray: "namespace kube-system" } });
    await vi.waitUntil(async () => !(await hub.get(configMaps, GRANT_INDEX)).data.stray);
  });

  test("lets a role in one namespace neither do without a Grant nor write one", async () => {
    const space = await createNamespace(hub);
    await bind(bindingOf("berth-admin", ours.editor.subject, space));
    await vi.waitFor(async () =>
      expect(await tryToCreate(subscription(space, "x", []))).toMatch(
        /has no Grant.*Ask an admin.*"bypass" on grants.berth.dev/,
      ),
    );
    const spec = { subscription: "x", stages: [{ name: "all", clusterAffinity: {} }] };
    const policy = (namespace) => ({
      apiVersion: BERTH,
      kind: "RolloutPolicy",
      metadata: { namespace, name: "x" },
      spec,
    });
    expect(await tryToCreate(policy(space))).toContain("has no Grant");
    expect(await tryToCreate(policy(ours.space))).toBe("accepted");
    expect(await tryToCreate(grantOf(space, ["member-1"]))).toContain(
      "Only an admin of the whole hub",
    );
  });
});

describe.concurrent("the engine", () => {
  test("holds a Subscription to its Grant, whoever wrote it, and until it has gone", async () => {
    const { space, setGrant } = await createTeam([1]);
    const app = new App(space);
    const settings = configMap(space, "settings");
    await app.deliver([settings]);
    await app.ready({ desiredReleases: 1 });
    await setGrant([1, 2]);
    await app.ready({ desiredReleases: 2 });

    await app.subscribe([namespace(space), settings, theirLogin]);
    const { message } = await app.until({ reason: "NotGranted" });
    expect(message).toContain(`whose targetNamespaces lack ${theirs.space}`);
    await app.subscribe([namespace(space), settings]);
    await app.ready();

    const grant = { namespace: space, name: "default" };
    await hub.delete(kinds.grants, grant);
    await app.until({ reason: "NotGranted", message: expect.stringContaining("is being deleted") });
    expect([await holdersOf(settings), await holdersOf(theirLogin)]).toEqual([[1, 2], []]);
    await app.remove();
    await vi.waitUntil(async () => !(await hub.get(kinds.grants, grant)));
  });

  async function deliver(chart: string, values: object, spec: object = {}, terms?: object) {
    const team = await createTeam([1], terms);
    const release = new ChartApp(team.space);
    await bed.deliver({ chart, ...spec }, values, { release });
    return { ...team, release };
  }

  test("installs and uninstalls a chart within its Grant, and refuses what it renders beyond", async () => {
    const role = `${ours.space}-role`;
    const clusterRole = { apiVersion: `${RBAC}/v1`, kind: "ClusterRole", metadata: { name: role } };
    const second = await createNamespace(clientOf(1));
    const beside = JSON.stringify(configMap(second, "beside"));
    for (const version of ["1.0.0", "2.0.0"])
      bed.charts.publish("wide", version, { ...APP_FILES, "templates/zz.yaml": beside });
    const { space, release, setGrant } = await deliver(
      "wide",
      { web: "1", hook: true, role },
      { wait: true },
    );
    const targetNamespaces = [space, second];
    await setGrant([1], { targetNamespaces });
    const breach = `renders ClusterRole ${role}, which is outside the Grant of ${space}`;
    await release.until({ health: "Failed", message: expect.stringContaining(breach) });
    expect(await live(1, configMap(space, "shop"))).toBeUndefined();

    const context = { fleet: bed.controllers.view, helm, caller: { name: "admin", hub } };
    const { impact } = await previewChange(
      context,
      change([chartIn(space, { chart: "wide", version: "2.0.0" })]),
    );
    expect(impact.subscriptions.items[0].problems.items).toMatchObject([{ code: "NotGranted" }]);

    await setGrant([1], {
      targetNamespaces,
      clusterKinds: [{ group: RBAC, kind: "ClusterRole", names: [role] }],
    });
    await release.ready();
    expect(await live(1, clusterRole)).toBeDefined();
    await release.remove();
    expect([await live(1, clusterRole), await live(1, configMap(space, "shop"))]).toEqual([
      undefined,
      undefined,
    ]);
  });

  test("lets a chart neither plant a hook in another namespace nor look a Secret up there", async () => {
    const space = await createNamespace(clientOf(1));
    await clientOf(1).create(
      secrets,
      secret(space, "login", { stringData: { password: "their-sekret" } }),
    );
    const templates = {
      hook: `metadata: { name: planted, namespace: ${space}, annotations: { helm.sh/hook: pre-install } }`,
      lookup: `metadata: { name: loot }\ndata: {{ (lookup "v1" "Secret" "${space}" "login").data | toJson }}`,
    };
    const outcomes = Object.entries(templates).map(async ([name, text]) => {
      bed.charts.publish(name, "1.0.0", {
        ...APP_FILES,
        "templates/x.yaml": `apiVersion: v1\nkind: ConfigMap\n${text}\n`,
      });
      const { release } = await deliver(name, {});
      const { message } = await release.until({ health: "Failed" });
      return [message, await live(1, configMap(release.space, "loot"))];
    });
    expect(await Promise.all(outcomes)).toEqual([
      [expect.stringContaining(`targetNamespaces lack ${space}`), undefined],
      [expect.stringMatching(/lookup.*forbidden/s), undefined],
    ]);
    expect(await live(1, configMap(space, "planted"))).toBeUndefined();
  });

  test("installs a chart's CRDs only once the Grant lists them", async () => {
    const group = `${ours.space}.example.com`;
    const crd = {
      apiVersion: "apiextensions.k8s.io/v1",
      kind: "CustomResourceDefinition",
      metadata: { name: `things.${group}` },
      spec: {
        group,
        scope: "Namespaced",
        names: { kind: "Thing", plural: "things" },
        versions: [
          {
            name: "v1",
            served: true,
            storage: true,
            schema: { openAPIV3Schema: { type: "object" } },
          },
        ],
      },
    };
    bed.charts.publish("operator", "1.0.0", {
      ...APP_FILES,
      "crds/things.yaml": JSON.stringify(crd),
    });
    const { release, setGrant } = await deliver("operator", {});
    await release.until({
      health: "Failed",
      message: expect.stringContaining("clusterKinds lack it"),
    });
    const stored = () => clientOf(1).get(customResourceDefinitions, crd.metadata);
    expect(await stored()).toBeUndefined();
    await setGrant([1], {
      clusterKinds: [{ group: "apiextensions.k8s.io", kind: crd.kind, names: [crd.metadata.name] }],
    });
    await release.ready();
    expect(await stored()).toBeDefined();
    await clientOf(1).delete(customResourceDefinitions, crd.metadata);
  });

  test("repairs nothing outside the Grant on the word of a forged Helm record", async () => {
    const { space, release } = await deliver("app", {});
    await release.ready();
    const forged = configMap(await createNamespace(clientOf(1)), "forged");
    const record = await live(1, secret(space, "sh.helm.release.v1.shop.v1", {}));
    const added = [forged, configMap(space, "witness")].map(
      (each) => `---\n${JSON.stringify(each)}\n`,
    );
    await editRevision(clientOf(1), record, (revision) => ({
      ...revision,
      manifest: revision.manifest + added.join(""),
    }));
    await vi.waitUntil(() => live(1, configMap(space, "witness")));
    await release.ready();
    expect(await live(1, forged)).toBeUndefined();
  });

  test("sends no login of another namespace to a repository, not even by an override", async () => {
    const stringData = { username: "them", password: "their-sekret" };
    await hub.create(secrets, secret(theirs.space, "pull", { stringData }));
    const chartPullSecret = { namespace: theirs.space, name: "pull" };
    const [own, overridden] = await Promise.all([
      deliver("app", {}, { chartPullSecret }),
      deliver("app", {}),
    ]);
    const value = JSON.stringify({ spec: { chartPullSecret } });
    await write(kinds.globalizations, {
      metadata: { name: `${overridden.space}-login` },
      spec: {
        feed: feedOf(overridden.release.chart),
        overridePolicy: "ApplyNow",
        overrides: [{ type: "Helm", overrideChart: true, value }],
      },
    });
    for (const { release } of [own, overridden])
      await release.until({
        health: "Failed",
        message: expect.stringContaining(`${theirs.space}/pull`),
      });
    expect(bed.charts.requests.filter(({ authorization }) => authorization)).toEqual([]);
  });
});
