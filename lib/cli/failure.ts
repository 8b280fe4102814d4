import { isRefusal } from "@/lib/contract/errors";
import { messageOf } from "@/lib/model/errors";
import { formatIssue, type InputIssue, isInputError } from "@/lib/model/source";
import { EXIT, type Exit, UsageError } from "./exit";
import { bad, type Line, tell } from "./output/terminal";

/** Tells the user why a command failed, and gives the exit status for it. */
export function reportFailure(error: unknown): Exit {
  const issues = issuesOf(error);
  if (issues.length > 0) {
    tell(issues.map((issue) => [formatIssue(issue)]));
    return EXIT.unreadable;
  }
  const [first = "", ...rest] = explain(error).split("\n");
  tell([[bad("error:"), " ", first], ...rest.map((line): Line => [line])]);
  const isAboutInput =
    isRefusal(error) && /^(BadRequest|InvalidInput|TooLarge)$/.test(error.body.code);
  return error instanceof UsageError || isAboutInput ? EXIT.unreadable : EXIT.problems;
}

function issuesOf(error: unknown): InputIssue[] {
  if (isInputError(error)) return error.issues;
  return (isRefusal(error) && error.body.issues) || [];
}

/** A stack helps only where Berth itself is at fault. */
function explain(error: unknown): string {
  const isBug = [TypeError, RangeError, ReferenceError].some((kind) => error instanceof kind);
  return (isBug && (error as Error).stack) || messageOf(error);
}
