import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { Pencil, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { ChangePanel } from "@/components/impact/change-panel";
import { Button, ButtonLink } from "@/components/ui/button";
import { dataOf, Loaded } from "@/components/ui/loaded";
import { Page, Section } from "@/components/ui/page";
import { PageSkeleton, RowsSkeleton } from "@/components/ui/skeleton";
import { Tabs } from "@/components/ui/tabs";
import { Yaml } from "@/components/ui/yaml";
import { queries } from "@/lib/client/queries";
import { useUrlState } from "@/lib/client/url-state";
import { DELETE_PANEL, urls } from "@/lib/client/urls";
import type { Feed } from "@/lib/contract/common";
import { describe } from "@/lib/model/feed";

interface ObjectPageProps<T> {
  title: string;
  parent: { label: string; href: string };
  /** The stored object that the page is about. */
  object: Feed;
  query: UseQueryResult<T>;
  badge?: (data: T) => ReactNode;
  /** Whether there is something to read, edit and delete. There is, unless this says no. */
  isStored?: (data: T) => boolean;
  /** The summary is short, so the YAML goes beside it rather than on a tab. */
  sideBySide?: boolean;
  /** Views between the summary and the YAML. */
  tabs?: { value: string; label: string; content: ReactNode }[];
  /** Besides editing and deleting. */
  actions?: ReactNode;
  /** What those actions open or report, on whichever tab. */
  panels?: ReactNode;
  /** Takes the place of deleting. */
  removal?: { label: ReactNode; panel: ReactNode };
  children: (data: T) => ReactNode;
}

/** What every detail page shares: its states, its YAML, and the ways to edit and delete. */
export function ObjectPage<T>(props: ObjectPageProps<T>): ReactNode {
  const { title, parent, object, query, badge, isStored, sideBySide, children } = props;
  const url = useUrlState();
  const data = dataOf(query);
  const stored = data === undefined ? query.isPending : (isStored?.(data) ?? true);
  const summary = (
    <Loaded query={query} what={describe(object)} skeleton={<PageSkeleton />}>
      {children}
    </Loaded>
  );
  const source = stored && <Source object={object} />;
  const both = source && sideBySide && (
    <div className="grid grid-cols-1 items-start gap-6 xl:grid-cols-[6fr_5fr]">
      <div className="min-w-0 space-y-6">{summary}</div>
      <Section title="YAML">{query.isPending ? <RowsSkeleton rows={8} /> : source}</Section>
    </div>
  );
  const tabs = [
    { value: "", label: "Summary", content: both || summary },
    ...(props.tabs ?? []),
    ...(sideBySide ? [] : [{ value: "yaml", label: "YAML", content: source }]),
  ];
  const actions = (
    <>
      {props.actions}
      <ButtonLink needs={object} href={urls.edit(object)}>
        <Pencil /> Edit
      </ButtonLink>
      <Button needs={object} onClick={() => url.push(DELETE_PANEL)}>
        {props.removal?.label ?? (
          <>
            <Trash2 /> Delete
          </>
        )}
      </Button>
    </>
  );
  return (
    <Page
      title={title}
      parent={parent}
      badge={data !== undefined && badge?.(data)}
      actions={stored && actions}
      bar={stored && tabs.length > 1 && <Tabs label="Views" param="tab" options={tabs} />}
    >
      {props.panels}
      {(stored && tabs.find(({ value }) => value === url.get("tab"))?.content) || both || summary}
      {url.get("panel") === DELETE_PANEL.panel &&
        (props.removal?.panel ?? (
          <ChangePanel
            action="delete"
            object={object}
            next={
              <ButtonLink variant="primary" href={parent.href}>
                Back to {parent.label}
              </ButtonLink>
            }
            onClose={() => url.push({ panel: "" })}
          />
        ))}
    </Page>
  );
}

function Source({ object }: { object: Feed }): ReactNode {
  const query = useQuery(queries.source(object));
  return (
    <Loaded query={query} what="the YAML" skeleton={<RowsSkeleton rows={8} />}>
      {({ yaml }) => <Yaml text={yaml} label={`YAML of ${describe(object)}`} />}
    </Loaded>
  );
}
