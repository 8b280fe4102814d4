import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import type { Rule } from "@/lib/contract/access";
import { urls } from "@/lib/client/urls";

/** The first step on a page that has nothing to list. */
export function TemplateButton({
  template,
  needs = "edit",
}: {
  template: string;
  needs?: Rule;
}): ReactNode {
  return (
    <ButtonLink needs={needs} variant="primary" href={urls.template(template)}>
      Start from a template
    </ButtonLink>
  );
}
