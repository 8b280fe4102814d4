import clsx from "clsx";
import { Check, type LucideIcon } from "lucide-react";
import { DropdownMenu } from "radix-ui";
import type { ReactNode } from "react";
import { useDenied } from "@/lib/client/rights";
import type { Guarded } from "./denied";
import { Link } from "./link";

export function Menu(props: { trigger: ReactNode; children: ReactNode }): ReactNode {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>{props.trigger}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          align="end"
          sideOffset={4}
          collisionPadding={8}
          className="max-w-[92vw] min-w-48 animate-appear floating p-1 outline-none"
        >
          {props.children}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

const ITEM =
  "flex min-h-8 cursor-pointer items-center gap-2 rounded-md px-2 py-1.5 outline-none data-highlighted:bg-hover";

interface MenuItemProps extends Guarded {
  icon?: LucideIcon;
  href?: string;
  onSelect?: () => void;
  children: ReactNode;
}

export function MenuItem({
  icon: Icon,
  href,
  onSelect,
  needs,
  children,
}: MenuItemProps): ReactNode {
  const why = useDenied(needs);
  const content = (
    <>
      {Icon && <Icon className="size-4 text-muted" />}
      {children}
    </>
  );
  if (why)
    return (
      <DropdownMenu.Item
        aria-disabled
        onSelect={(event) => event.preventDefault()}
        className={clsx(ITEM, "max-w-72 cursor-not-allowed! flex-wrap gap-y-0 text-muted")}
      >
        {content}
        <span className="w-full pl-6 text-xs">{why}</span>
      </DropdownMenu.Item>
    );
  return (
    <DropdownMenu.Item asChild onSelect={onSelect} className={ITEM}>
      {href ? <Link href={href}>{content}</Link> : <div>{content}</div>}
    </DropdownMenu.Item>
  );
}

export function MenuChoice<Value extends string>(props: {
  label: string;
  value: Value;
  options: { value: Value; label: string; icon: LucideIcon }[];
  onChange: (value: Value) => void;
}): ReactNode {
  return (
    <DropdownMenu.RadioGroup aria-label={props.label} value={props.value}>
      {props.options.map(({ value, label, icon: Icon }) => (
        <DropdownMenu.RadioItem
          key={value}
          value={value}
          onSelect={() => props.onChange(value)}
          className={ITEM}
        >
          <Icon className="size-4 text-muted" />
          {label}
          <DropdownMenu.ItemIndicator className="ml-auto">
            <Check className="size-4" />
          </DropdownMenu.ItemIndicator>
        </DropdownMenu.RadioItem>
      ))}
    </DropdownMenu.RadioGroup>
  );
}

export function MenuSeparator(): ReactNode {
  return <DropdownMenu.Separator className="-mx-1 my-1 border-t" />;
}
