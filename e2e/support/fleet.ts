import { readFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { execa } from "execa";
import { folderAt } from "@/lib/sandbox/folder";
import type { SandboxAccess } from "@/lib/sandbox/sandbox";
import { newApp, yaml } from "./documents";
import { type Ready, readyIn } from "./sandbox";

/** What a test does to a sandbox behind the browser's back, as another operator would. */
export class Fleet {
  readonly ready: Ready;
  readonly access: SandboxAccess;
  private readonly written: string[] = [];

  constructor(readonly dir: string) {
    this.ready = readyIn(dir);
    this.access = JSON.parse(readFileSync(folderAt(dir).running, "utf8"));
  }

  async kubectl(context: string, ...args: string[]) {
    const flags = ["--kubeconfig", join(this.dir, "kubeconfig"), "--context", context];
    return (await execa(this.access.programs.kubectl, [...flags, ...args])).stdout;
  }

  /** A field of a Deployment in a member's default namespace; empty if there is none. */
  deployed(member: string, name: string, field: string) {
    const output = `jsonpath={${field}}`;
    return this.kubectl(member, "get", "deployment", name, "--ignore-not-found", "-o", output);
  }

  image(member: string, name: string) {
    return this.deployed(member, name, ".spec.template.spec.containers[0].image");
  }

  /** On member-1 and member-2. */
  images(name: string) {
    return Promise.all([this.image("member-1", name), this.image("member-2", name)]);
  }

  /** How many replicas of a Deployment each of these members has been given. */
  replicas(name: string, ...members: string[]) {
    return Promise.all(
      members.map(async (member) => Number(await this.deployed(member, name, ".spec.replicas"))),
    );
  }

  async cluster(name: string) {
    return JSON.parse(
      await this.kubectl("hub", "get", "managedcluster", name, "-n", name, "-o", "json"),
    );
  }

  patchCluster(name: string, patch: object) {
    return this.kubectl(
      "hub",
      "patch",
      "managedcluster",
      name,
      "-n",
      name,
      "--type=merge",
      "-p",
      JSON.stringify(patch),
    );
  }

  async apply(...documents: (object | string)[]) {
    const text = documents.map((one) => (typeof one === "string" ? one : yaml(one))).join("---\n");
    this.removeAfterwards(text);
    await this.change("apply", text);
  }

  /** Past Berth's own checks, as a GitOps tool would. */
  async applyWithKubectl(document: object) {
    const file = join(this.dir, "e2e.yaml");
    await writeFile(file, yaml(document));
    this.removeAfterwards(yaml(document));
    await this.kubectl("hub", "apply", "-f", file);
  }

  /** Resolves once the app runs on its members. */
  async runApp(prefix: string) {
    const app = newApp(prefix);
    await this.apply(app.text);
    await this.awaitHealth(app.name, "Ready");
    return app;
  }

  /** Of a Subscription in the default namespace. A watch sees it sooner than polling would. */
  async awaitHealth(name: string, health: string) {
    const condition = `--for=jsonpath={.status.health}=${health}`;
    await this.kubectl("hub", "wait", `subscription/${name}`, condition, "--timeout=200s");
  }

  /** The preview of a change to a cluster covers its apps, so it goes stale if one from an earlier test leaves. */
  async awaitDepartures() {
    const output = "jsonpath={.items[*].metadata.deletionTimestamp}";
    const leaving = () => this.kubectl("hub", "get", "subscriptions", "-A", "-o", output);
    await expect.poll(leaving, { timeout: 180_000 }).toBe("");
  }

  async countClusters(selector: string) {
    const names = await this.kubectl(
      "hub",
      "get",
      "managedclusters",
      "-A",
      "-l",
      selector,
      "-oname",
    );
    return names.split("\n").length;
  }

  removeAfterwards(text: string) {
    this.written.push(text);
  }

  async cleanUp() {
    for (const text of this.written.splice(0)) await this.change("delete", text);
  }

  private async change(action: string, text: string) {
    const response = await fetch(`${this.ready.url}/api/changes`, {
      method: "POST",
      headers: { authorization: `Bearer ${this.ready.token}`, "content-type": "application/json" },
      body: JSON.stringify({ action, files: [{ name: "test.yaml", text }] }),
    });
    expect(response.status, await response.text()).toBe(200);
  }
}
