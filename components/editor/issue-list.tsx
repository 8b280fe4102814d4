import clsx from "clsx";
import type { ReactNode } from "react";
import type { InputIssue, Position } from "@/lib/model/source";

interface IssueListProps {
  label: string;
  issues: InputIssue[];
  onReveal: (position: Position) => void;
  className?: string;
}

/** Each issue with its file and line. Choosing one puts the cursor there. */
export function IssueList({ label, issues, onReveal, className }: IssueListProps): ReactNode {
  return (
    <ul aria-label={label} className={clsx("empty:hidden", className)}>
      {issues.map((issue, index) => (
        <li key={index}>
          <button
            type="button"
            onClick={() => onReveal(issue)}
            className="group flex w-full flex-wrap items-baseline gap-x-3 py-1 text-left -outline-offset-2"
          >
            <code className="text-xs underline underline-offset-3 group-hover:text-accent">
              {issue.file}:{issue.line}
            </code>
            <span className="min-w-48 flex-1 whitespace-pre-wrap wrap-anywhere">
              {issue.message}
            </span>
          </button>
        </li>
      ))}
    </ul>
  );
}
