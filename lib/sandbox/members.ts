import { uuidFrom } from "@/lib/model/digest";
import { LABEL } from "@/lib/model/labels";
import { SIMULATED_AGENT } from "@/lib/model/rehearsal";

export type Architecture = "amd64" | "arm64";

/** What a member is like when it first starts. */
export interface MemberProfile {
  name: string;
  clusterId: string;
  region: string;
  env: string;
  /** The architecture of each node. */
  nodes: Architecture[];
  coresPerNode: number;
  /** Beside those for its region, `env` and architecture. */
  labels?: Record<string, string>;
}

type Traits = Omit<MemberProfile, "name" | "clusterId"> & { clusterId?: string };

function nodes(amd64: number, arm64: number): Architecture[] {
  return [...Array<Architecture>(amd64).fill("amd64"), ...Array<Architecture>(arm64).fill("arm64")];
}

/** The two IDs are those in Clusternet's examples, so that these work as pasted. */
const FIRST_MEMBERS: Traits[] = [
  {
    clusterId: "dc91021d-2361-4f6d-a404-7c33b9e01118",
    region: "eu-west",
    env: "prod",
    nodes: nodes(4, 0),
    coresPerNode: 16,
  },
  {
    clusterId: "5f9da921-0437-4fea-a89d-42aa1ede9b25",
    region: "us-east",
    env: "prod",
    nodes: nodes(4, 2),
    coresPerNode: 16,
  },
  { region: "ap-south", env: "staging", nodes: nodes(0, 3), coresPerNode: 8 },
];

const FURTHER_REGIONS = ["us-west", "eu-north", "sa-east", "ap-east", "af-south"];

/** Members count from 1. */
export function memberProfile(number: number): MemberProfile {
  const name = `member-${number}`;
  const traits = FIRST_MEMBERS[number - 1] ?? furtherTraits(number);
  return { name, clusterId: uuidFrom(`berth-sandbox/${name}`), ...traits };
}

function furtherTraits(number: number): Traits {
  return {
    region: FURTHER_REGIONS[number % FURTHER_REGIONS.length] ?? "",
    env: number % 2 === 0 ? "prod" : "staging",
    nodes: nodes(2 + (number % 2), number % 3),
    coresPerNode: number % 4 === 0 ? 16 : 8,
  };
}

const SIMULATED_REGIONS = ["eu-west", "us-east", "ap-south", ...FURTHER_REGIONS];

/** They count from 1, and a cluster is the same in a fleet of any size. */
export function simulatedProfile(number: number): MemberProfile {
  const name = `sim-${String(number).padStart(4, "0")}`;
  const ring = number % 50 === 1 ? "canary" : number % 5 === 2 ? "early" : "general";
  return {
    name,
    clusterId: uuidFrom(`berth-sandbox/${name}`),
    region: SIMULATED_REGIONS[number % SIMULATED_REGIONS.length] ?? "",
    env: number % 7 === 0 ? "staging" : "prod",
    nodes: nodes(2 + (number % 3), number % 11 < 3 ? 2 : 0),
    coresPerNode: number % 13 < 4 ? 8 : 4,
    labels: { ring, [LABEL.simulated]: SIMULATED_AGENT },
  };
}

/** Undefined for a name that `simulatedProfile` does not give. */
export function simulatedNumber(name: string): number | undefined {
  return Number(/^sim-(\d+)$/.exec(name)?.[1]) || undefined;
}
