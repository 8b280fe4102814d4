import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useEffect } from "react";
import { Failure } from "@/components/ui/loaded";
import { failureOf } from "@/lib/client/call";
import { queries } from "@/lib/client/queries";
import { useUrlObject, useUrlState } from "@/lib/client/url-state";
import type { Feed } from "@/lib/contract/common";
import { describe, feedKey } from "@/lib/model/feed";
import { isEdited, keepFiles, openFile } from "./draft";
import { templateFile } from "./templates";

/** Opens what the URL names: a template, or a stored object. */
export function Opening(): ReactNode {
  const template = useUrlState().get("template");
  const object = useUrlObject();
  const { name, text } = (template && templateFile(template, object)) || {};

  useEffect(() => {
    if (name && text) openFile({ name, text }, text);
  }, [name, text]);

  // An old copy of an object must not linger, to be applied along with the next edit.
  useEffect(() => () => keepFiles(isEdited), []);

  return !template && object && <StoredObject object={object} />;
}

function StoredObject({ object }: { object: Feed }): ReactNode {
  const { data, error, refetch } = useQuery(queries.sourceToEdit(object));
  const name = `${object.kind.toLowerCase()}-${object.name}.yaml`;
  const origin = feedKey(object);

  useEffect(() => {
    if (data) openFile({ name, text: data.yaml }, origin, data.yaml);
  }, [data, name, origin]);

  if (!error) return null;
  const title = `Cannot open ${describe(object)}`;
  return <Failure banner title={title} failure={failureOf(error)} retry={() => void refetch()} />;
}
