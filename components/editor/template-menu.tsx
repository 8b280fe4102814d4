import { ChevronDown } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Menu, MenuItem } from "@/components/ui/menu";
import { urls } from "@/lib/client/urls";
import { openFile } from "./draft";
import { type Template, templateFile, TEMPLATES } from "./templates";

function open({ id }: Template): void {
  const file = templateFile(id);
  if (file) openFile(file, file.text);
  window.history.replaceState(null, "", urls.template(id));
}

function Label({ template }: { template: Template }): ReactNode {
  return (
    <span>
      <span className="block font-strong">{template.title}</span>
      <span className="block text-xs text-muted">{template.summary}</span>
    </span>
  );
}

export function TemplateMenu(): ReactNode {
  const trigger = (
    <Button>
      Templates <ChevronDown />
    </Button>
  );
  return (
    <Menu trigger={trigger}>
      {TEMPLATES.map((template) => (
        <MenuItem key={template.id} onSelect={() => open(template)}>
          <Label template={template} />
        </MenuItem>
      ))}
    </Menu>
  );
}

/** The same choices, laid out while the editor is empty. */
export function TemplateList(): ReactNode {
  return (
    <ul className="divide-y frame">
      {TEMPLATES.map((template) => (
        <li key={template.id}>
          <button
            type="button"
            onClick={() => open(template)}
            className="w-full px-3 py-2 text-left -outline-offset-2 hover:bg-subtle"
          >
            <Label template={template} />
          </button>
        </li>
      ))}
    </ul>
  );
}
