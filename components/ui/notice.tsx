import clsx from "clsx";
import { Check, CircleAlert, Clock, CloudOff, Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";

const AMBER = { box: "border-warn/25 bg-warn-soft", ink: "text-warn" };
const TONES = {
  info: { icon: Info, box: "bg-subtle", ink: "text-muted" },
  ok: { icon: Check, box: "border-ok/25 bg-ok-soft", ink: "text-ok" },
  offline: { icon: CloudOff, box: "bg-subtle", ink: "text-muted" },
  waiting: { icon: Clock, ...AMBER },
  warn: { icon: TriangleAlert, ...AMBER },
  bad: { icon: CircleAlert, box: "border-bad/25 bg-bad-soft", ink: "text-bad" },
};

interface NoticeProps {
  tone: keyof typeof TONES;
  title: ReactNode;
  action?: ReactNode;
  /** Spans the top of the page, rather than sitting in it. */
  banner?: boolean;
  children?: ReactNode;
}

export function Notice({ tone, title, action, banner, children }: NoticeProps): ReactNode {
  const { icon: Icon, box, ink } = TONES[tone];
  return (
    <div
      role={tone === "bad" ? "alert" : "status"}
      className={clsx(
        "flex shrink-0 flex-wrap items-center gap-x-4 gap-y-2 py-2.5",
        banner ? "border-b gutter" : "rounded-lg border px-3",
        box,
      )}
    >
      <div className="flex min-w-[min(15rem,100%)] flex-1 gap-2">
        <Icon className={clsx("mt-0.5 size-4 shrink-0", ink)} />
        <div className="min-w-0 flex-1 space-y-0.5 wrap-anywhere">
          <p className="font-strong">{title}</p>
          {children && <div>{children}</div>}
        </div>
      </div>
      {action && <div className="-my-1 flex">{action}</div>}
    </div>
  );
}
