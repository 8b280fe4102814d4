import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import type { Connection } from "../connection";
import type { Amend } from "./post-renderer";
import { Repositories } from "./repositories";
import { type Invocation, runHelm } from "./run";

export const KEPT_REVISIONS = 5;

/** Runs start a few at a time, but one that only waits for its cluster soon makes way for the next. */
const STARTS = { atOnce: 4, holdMs: 2000 };
const LOCAL_PATIENCE_MS = 60_000;
/** Helm's timeout is for each step, and an action has several: hooks, objects, hooks again. */
const STEPS = 5;

const CHART = "./chart.tgz";

export interface ReleaseAt {
  name: string;
  namespace: string;
}

/** One action on one release. */
export interface Action extends ReleaseAt {
  cluster: Connection;
  timeoutSeconds: number;
  wait?: boolean;
  disableHooks?: boolean;
  signal: AbortSignal;
}

interface Content {
  archive: Buffer;
  /** Later ones win. */
  values: unknown[];
}

export interface Deployment extends Action, Content {
  /** For the new revision. */
  labels: Record<string, string>;
  waitForJob?: boolean;
  amend?: Amend;
}

function flagsIf(flags: Record<string, boolean | undefined>): string[] {
  return Object.keys(flags).filter((flag) => flags[flag]);
}

/** Helm reads the file as YAML, which refuses or folds some characters that JSON leaves as they are. */
function valuesText(values: unknown): string {
  return JSON.stringify(values).replace(
    /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

function withContent({ archive, values }: Content): Required<Pick<Invocation, "flags" | "files">> {
  const files = values.map((each, index) => [`values-${index}.json`, valuesText(each)] as const);
  return {
    flags: files.map(([name]) => `--values=${name}`),
    files: { ...Object.fromEntries(files), [CHART]: archive },
  };
}

/**
 * The real `helm` program. It is given a chart only as an archive that Berth has downloaded, so it
 * never sees a repository, a chart's name or a login.
 */
export class Helm {
  readonly repositories = new Repositories();
  private readonly starts = pLimit(STARTS.atOnce);
  private program?: Promise<string>;

  /** `locate` gives the program's path. It is first called when a chart needs the program. */
  constructor(private readonly locate: () => Promise<string>) {}

  async install(
    deployment: Deployment,
    options: { createNamespace?: boolean; replace?: boolean; skipCRDs?: boolean },
  ): Promise<void> {
    await this.deploy(deployment, [
      "install",
      "--force-conflicts",
      ...flagsIf({
        "--create-namespace": options.createNamespace,
        "--replace": options.replace,
        "--skip-crds": options.skipCRDs,
      }),
    ]);
  }

  async upgrade(deployment: Deployment, { force }: { force?: boolean }): Promise<void> {
    await this.deploy(deployment, [
      "upgrade",
      // Without values, Helm would keep those of the last revision.
      "--reset-values",
      `--history-max=${KEPT_REVISIONS}`,
      ...(force
        ? ["--force-replace", "--server-side=false"]
        : ["--force-conflicts", "--server-side=true"]),
    ]);
  }

  async rollback(action: Action, revision: number): Promise<void> {
    const flags = ["--force-conflicts", "--server-side=true", `--history-max=${KEPT_REVISIONS}`];
    await this.act(action, {
      flags: ["rollback", ...flags],
      operands: [action.name, `${revision}`],
    });
  }

  async uninstall(action: Action): Promise<void> {
    await this.act(action, { flags: ["uninstall", "--ignore-not-found"], operands: [action.name] });
  }

  /** The YAML of the CRDs of a chart and its subcharts. */
  crds(archive: Buffer): Promise<string> {
    return this.run({
      flags: ["show", "crds"],
      operands: [CHART],
      files: { [CHART]: archive },
      patienceMs: LOCAL_PATIENCE_MS,
    });
  }

  /** The YAML that a chart renders without a cluster, less its hooks. */
  template(
    { name, namespace }: ReleaseAt,
    content: Content,
    options: { kubeVersion?: string; crds?: boolean; unchecked?: boolean },
  ): Promise<string> {
    const { flags, files } = withContent(content);
    return this.run({
      flags: [
        ...["template", "--no-hooks", `--namespace=${namespace}`, ...flags],
        ...flagsIf({
          [`--kube-version=${options.kubeVersion}`]: Boolean(options.kubeVersion),
          "--include-crds": options.crds,
          "--skip-schema-validation": options.unchecked,
        }),
      ],
      operands: [name, CHART],
      files,
      patienceMs: LOCAL_PATIENCE_MS,
    });
  }

  private deploy(deployment: Deployment, command: string[]): Promise<string> {
    const { name, labels, wait, waitForJob, amend } = deployment;
    const { flags, files } = withContent(deployment);
    return this.act(deployment, {
      flags: [
        ...[...command, ...flags, "--hide-notes"],
        ...Object.entries(labels).map(([key, value]) => `--labels=${key}=${value}`),
        ...flagsIf({ "--wait-for-jobs": wait && waitForJob }),
      ],
      operands: [name, CHART],
      files,
      amend,
    });
  }

  private act(action: Action, invocation: Omit<Invocation, "patienceMs">): Promise<string> {
    const { namespace, timeoutSeconds, wait, disableHooks, cluster, signal } = action;
    return this.run({
      ...invocation,
      flags: [
        ...invocation.flags,
        ...[`--namespace=${namespace}`, `--timeout=${timeoutSeconds}s`],
        ...flagsIf({ "--wait=watcher": wait, "--no-hooks": disableHooks }),
      ],
      cluster,
      signal,
      patienceMs: STEPS * timeoutSeconds * 1000 + LOCAL_PATIENCE_MS,
    });
  }

  private async run(invocation: Invocation): Promise<string> {
    const program = await (this.program ??= this.locate().catch((error: unknown) => {
      this.program = undefined;
      throw error;
    }));
    return new Promise((resolve, reject) => {
      void this.starts(() =>
        Promise.race([
          runHelm(program, invocation).then(resolve, reject),
          sleep(STARTS.holdMs, undefined, { ref: false }),
        ]),
      );
    });
  }
}
