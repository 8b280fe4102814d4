import { builtIn } from "@/lib/model/core-resources";
import type { KubeObject } from "@/lib/model/object";

/* The parts of the core kinds that the simulation reads and writes. */

export interface Condition {
  type: string;
  status: string;
  reason?: string;
  message?: string;
  lastTransitionTime?: string;
}

export interface Container {
  name: string;
  image: string;
  /** "Always" makes an init container a sidecar. */
  restartPolicy?: string;
}

export interface ContainerState {
  waiting?: { reason: string; message?: string };
  running?: { startedAt: string };
  terminated?: {
    exitCode: number;
    reason: string;
    message?: string;
    startedAt: string;
    finishedAt: string;
  };
}

export interface ContainerStatus {
  name: string;
  image: string;
  imageID: string;
  containerID?: string;
  ready: boolean;
  started: boolean;
  restartCount: number;
  state: ContainerState;
  lastState: ContainerState;
}

export interface PodStatus {
  phase?: "Pending" | "Running" | "Succeeded" | "Failed";
  observedGeneration?: number;
  conditions?: Condition[];
  startTime?: string;
  hostIP?: string;
  hostIPs?: { ip: string }[];
  podIP?: string;
  podIPs?: { ip: string }[];
  initContainerStatuses?: ContainerStatus[];
  containerStatuses?: ContainerStatus[];
}

export interface Pod extends KubeObject {
  spec: {
    nodeName?: string;
    restartPolicy?: string;
    hostNetwork?: boolean;
    initContainers?: Container[];
    containers: Container[];
    readinessGates?: { conditionType: string }[];
  };
  status?: PodStatus;
}

export interface Node extends KubeObject {
  status?: {
    capacity?: Record<string, string>;
    allocatable?: Record<string, string>;
    conditions?: (Condition & { lastHeartbeatTime?: string })[];
    addresses?: { type: string; address: string }[];
    nodeInfo?: Record<string, string>;
  };
}

export interface Claim extends KubeObject {
  spec: {
    accessModes?: string[];
    resources?: { requests?: { storage?: string } };
    storageClassName?: string;
    volumeMode?: string;
    volumeName?: string;
  };
  status?: { phase?: string };
}

export const pods = builtIn<Pod>("v1", "Pod", "pods", true);
export const nodes = builtIn<Node>("v1", "Node", "nodes", false);
export const claims = builtIn<Claim>("v1", "PersistentVolumeClaim", "persistentvolumeclaims", true);
export const volumes = builtIn("v1", "PersistentVolume", "persistentvolumes", false);
export const storageClasses = builtIn("storage.k8s.io/v1", "StorageClass", "storageclasses", false);
