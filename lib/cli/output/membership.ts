import type {
  Departure,
  Joined,
  JoinPreview,
  LeavePreview,
  Leaving,
  Left,
} from "@/lib/contract/membership";
import { describe } from "@/lib/model/feed";
import { counted } from "@/lib/model/wording";
import { indent, names, paragraphs, rest, section, table } from "./layout";
import { type Detail, impactLines, reach } from "./preview";
import { good, type Line, quiet, strong, warning } from "./terminal";

export function joinLines({ steps, impact }: JoinPreview, detail: Detail): Line[] {
  return paragraphs([
    section(
      "Steps",
      steps.map((step) => [step]),
    ),
    impactLines(impact, detail),
    [[strong("Once it is ready: "), reach(impact)]],
  ]);
}

export function joinedLines({ cluster, clusterId, notes }: Joined, file?: string): Line[] {
  const command = `berth agent --kubeconfig ${file} --member-kubeconfig MEMBER_KUBECONFIG`;
  return paragraphs([
    [[good("Joined"), ` ${cluster.name} `, quiet(`(${clusterId})`)]],
    notes.map((note) => [warning(note)]),
    file
      ? [
          [`The agent's credential is in ${file}. Keep it private, and run beside the cluster:`],
          ...indent([[command]]),
        ]
      : [],
  ]);
}

export function leaveLines(
  { name, workloads }: Leaving,
  preview: LeavePreview,
  detail: Detail,
): Line[] {
  const { impact, works, residents, obstacle } = preview;
  const removes = workloads === "remove";
  const fate = removes
    ? "are deleted, with their objects"
    : "stay on the hub, and their objects keep running";
  return paragraphs([
    impactLines(impact, detail),
    works.total > 0 ? [[`These ManifestWorks ${fate}: ${names(works)}.`]] : [],
    removes && obstacle ? [[warning(obstacle)]] : [],
    [
      [strong("Plan: "), reach(impact)],
      [
        removes
          ? `Berth removes its workloads from ${name}.`
          : `Nothing is deleted on ${name}. Berth lets go of ${counted(residents.total, "object")} there.`,
      ],
    ],
  ]);
}

export function departureLines({ obstacle, waits }: Departure): Line[] {
  const rows = table(waits.items.map(({ owner, message }) => [owner, quiet(message)]));
  return [
    ...(obstacle ? [[warning(obstacle)]] : []),
    ...section(
      "Waiting for",
      rows.length > 0 ? [...rows, ...rest(waits)] : [["berth serve, to revoke the credentials"]],
    ),
  ];
}

export function leftLines({ name }: Leaving, { gone, remaining, notes }: Left): Line[] {
  if (!gone) {
    return [
      [`${name} is still leaving, and goes by itself once its workloads are removed.`],
      [`If its agent is gone for good: berth leave ${name} --detach`],
    ];
  }
  const rows = table(remaining.items.map(({ object, owner }) => [describe(object), quiet(owner)]));
  return paragraphs([
    section(`May remain on ${name}`, [...rows, ...rest(remaining)]),
    notes.map((note) => [warning(note)]),
    [[`${name} has left the fleet.`]],
  ]);
}
