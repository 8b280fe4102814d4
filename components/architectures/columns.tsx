import type { ReactNode } from "react";
import { ClusterLink, NameLink } from "@/components/objects/links";
import { Status } from "@/components/status/status";
import { Age } from "@/components/ui/age";
import { None, Unknown } from "@/components/ui/empty";
import { TextLink } from "@/components/ui/link";
import { More } from "@/components/ui/pager";
import type { Column } from "@/components/ui/table";
import { urls } from "@/lib/client/urls";
import type { FailureRow, GatedRow, ImageRow, PortabilityRow } from "@/lib/contract/architectures";
import type { Some } from "@/lib/contract/common";
import { ARCHITECTURES } from "@/lib/model/kinds/pod-placement";
import { keyOf } from "@/lib/model/object";
import { counted } from "@/lib/model/wording";

function Name({ children }: { children: string }): ReactNode {
  return <span className="font-mono text-xs wrap-anywhere">{children}</span>;
}

const imageColumn: Column<{ image: string }> = {
  title: "Image",
  sort: "name",
  type: "wrapping",
  cell: ({ image }) => (
    <div className="w-max max-w-[min(28rem,60vw)]">
      <Name>{image}</Name>
    </div>
  ),
};

export const GATED_COLUMNS: Column<GatedRow>[] = [
  { title: "Pod", rank: keyOf, cell: (pod) => <Name>{keyOf(pod)}</Name> },
  {
    title: "Cluster",
    rank: ({ cluster }) => cluster.name,
    cell: ({ cluster }) => <ClusterLink of={cluster} />,
  },
  { title: "Created", rank: ({ since }) => since ?? "", cell: ({ since }) => <Age time={since} /> },
  { title: "Why", rank: ({ why }) => why, type: "story", cell: ({ why }) => why },
];

export const FAILURE_COLUMNS: Column<FailureRow>[] = [
  imageColumn,
  {
    title: "Status",
    sort: "status",
    cell: ({ skipped }) =>
      skipped ? <Status state="Idle">Not asked</Status> : <Status state="Failed" />,
  },
  {
    title: "Needed for",
    cell: ({ cluster, pods = 0 }) =>
      cluster ? (
        <>
          {counted(pods, "pod")} on <ClusterLink of={cluster} />
        </>
      ) : (
        "Choosing clusters"
      ),
  },
  { title: "Why", type: "story", cell: ({ error }) => error },
];

const VERDICTS = {
  Portable: <Status state="Ready">Can move</Status>,
  Stopped: <Status state="Excluded">Cannot move</Status>,
  Unknown: <Status state="Unknown" />,
};

function Culprits({ of, verb }: { of: Some<string>; verb: string }): ReactNode {
  return (
    <>
      {of.items.map((name) => (
        <p key={name}>
          <Name>{name}</Name> {verb}
        </p>
      ))}
      <More of={of} />
    </>
  );
}

export const APP_COLUMNS: Column<PortabilityRow>[] = [
  { title: "App", sort: "name", cell: (app) => <NameLink of={app} href={urls.placement(app)} /> },
  { title: "To arm64", sort: "status", cell: ({ verdict }) => VERDICTS[verdict] },
  { title: "Images", type: "number", cell: ({ images }) => images || <None /> },
  {
    title: "What stands in the way",
    type: "story",
    cell: ({ verdict, stoppedBy, uninspected }) =>
      verdict === "Portable" ? (
        <None label="Nothing" />
      ) : (
        <>
          <Culprits of={stoppedBy} verb="has no arm64 build" />
          <Culprits of={uninspected} verb="is not inspected" />
        </>
      ),
  },
];

const LINUX = ARCHITECTURES.map((architecture) => `linux/${architecture}`);

export const IMAGE_COLUMNS: Column<ImageRow>[] = [
  imageColumn,
  ...ARCHITECTURES.map((architecture): Column<ImageRow> => ({
    title: architecture,
    cell: ({ platforms }) => {
      if (!platforms) return <Unknown />;
      const isBuilt = platforms.includes(`linux/${architecture}`);
      return isBuilt ? <Status state="Ready">Yes</Status> : <None label="No" />;
    },
  })),
  {
    title: "Others",
    type: "wrapping",
    spare: true,
    cell: ({ platforms = [] }) =>
      platforms.filter((each) => !LINUX.includes(each)).join(", ") || <None />,
  },
  {
    title: "Used by",
    type: "prose",
    cell: ({ apps }) => (
      <div className="flex flex-wrap gap-x-3">
        {apps.items.map((app) => (
          <TextLink key={keyOf(app)} href={urls.subscription(app)}>
            {keyOf(app)}
          </TextLink>
        ))}
        <More of={apps} />
        {apps.total === 0 && <span className="text-muted">Not delivered</span>}
      </div>
    ),
  },
];
