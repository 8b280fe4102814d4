import { execa } from "execa";
import semver from "semver";

export const programNames = [
  "etcd",
  "kube-apiserver",
  "kube-controller-manager",
  "kube-scheduler",
  "kubectl",
  "helm",
] as const;

export type ProgramName = (typeof programNames)[number];
export type Programs = Record<ProgramName, string>;

/** A maker's download for Linux. */
export interface Release {
  url: string;
  checksumUrl: string;
  /** Where the program is in the download, if that is an archive. */
  entry?: string;
}

export interface Program {
  /** The oldest and the newest minor version that suit. */
  suits: [string, string];
  versionArgs: string[];
  condaPackage: string;
  release(architecture: string): Release;
}

const KUBERNETES = "v1.34.3";
const ETCD = "v3.5.21";
const HELM = "v4.2.0";

function kubernetes(name: string, part: string, versionArgs = ["--version"]): Program {
  return {
    suits: ["1.33", "1.35"],
    versionArgs,
    condaPackage: `kubernetes-${part}=1.34`,
    release(architecture) {
      const url = `https://dl.k8s.io/release/${KUBERNETES}/bin/linux/${architecture}/${name}`;
      return { url, checksumUrl: `${url}.sha256` };
    },
  };
}

export const catalog: Record<ProgramName, Program> = {
  etcd: {
    suits: ["3.4", "3.6"],
    versionArgs: ["--version"],
    condaPackage: "etcd>=3.4,<3.7",
    release(architecture) {
      const base = `https://github.com/etcd-io/etcd/releases/download/${ETCD}`;
      const folder = `etcd-${ETCD}-linux-${architecture}`;
      const url = `${base}/${folder}.tar.gz`;
      return { url, checksumUrl: `${base}/SHA256SUMS`, entry: `${folder}/etcd` };
    },
  },
  "kube-apiserver": kubernetes("kube-apiserver", "server"),
  "kube-controller-manager": kubernetes("kube-controller-manager", "server"),
  "kube-scheduler": kubernetes("kube-scheduler", "server"),
  kubectl: kubernetes("kubectl", "client", ["version", "--client"]),
  helm: {
    suits: ["4.0", "4.x"],
    versionArgs: ["version", "--short"],
    condaPackage: "kubernetes-helm=4",
    release(architecture) {
      const url = `https://get.helm.sh/helm-${HELM}-linux-${architecture}.tar.gz`;
      return { url, checksumUrl: `${url}.sha256sum`, entry: `linux-${architecture}/helm` };
    },
  },
};

/** Says what is wrong with the program at a path, or nothing if it suits. */
export async function objectionTo(name: ProgramName, path: string): Promise<string | undefined> {
  const { versionArgs, suits } = catalog[name];
  const { stdout, failed } = await execa(path, versionArgs, {
    reject: false,
    stdin: "ignore",
    timeout: 60_000,
    // Some wrappers of kubectl ask the user's current cluster which version to run.
    env: { KUBECONFIG: "/dev/null" },
  });
  const version = failed ? null : semver.coerce(stdout);
  if (!version) return `${path} does not tell its version`;
  return semver.satisfies(version, suits.join(" - ")) ? undefined : `${path} is ${version}`;
}
