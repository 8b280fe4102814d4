import { stringify } from "safe-stable-stringify";
import { describe, feedOf, objectIdentity } from "./feed";
import { quote } from "./field-path";
import { NAMESPACE_RULE } from "./input-metadata";
import { settleNamespaces } from "./input-namespace";
import { type Candidate, checkObject, unlist } from "./input-object";
import { LIMITS, PAST_LIMIT, utf8Length } from "./limits";
import { isNamespaceName } from "./name-rules";
import {
  InputError,
  type InputIssue,
  type InputObject,
  type Path,
  type Position,
  type SourceFile,
} from "./source";
import {
  countLines,
  isYamlError,
  newAliasBudget,
  splitDocuments,
  type YamlDocument,
} from "./yaml-read";

const MOST_ISSUES = 50;

/**
 * Reads and checks users' files, whole. Hub objects come back with their defaults, and feeds as
 * themselves. `namespace` is for objects that name none. Throws one InputError with every issue.
 */
export function readInput(files: SourceFile[], namespace: string): InputObject[] {
  const reading = new Reading();
  if (!isNamespaceName(namespace)) {
    const message = `The default namespace ${quote(namespace)} is not valid: use ${NAMESPACE_RULE}.`;
    reading.stop(startOf(files[0]?.name ?? "input"), message);
  }
  for (const { file, document } of reading.split(files)) reading.read(file, document);
  return reading.finish(namespace);
}

function startOf(file: string, line = 1): Position {
  return { file, line, column: 1 };
}

class Reading {
  private readonly objects: InputObject[] = [];
  private readonly issues: InputIssue[] = [];
  private readonly aliases = newAliasBudget();
  private count = 0;

  /** The limits on the whole input are checked before any of it is parsed. */
  split(files: SourceFile[]): { file: string; document: YamlDocument }[] {
    let [bytes, lines] = [0, 0];
    for (const { name, text } of files) {
      bytes += utf8Length(text);
      if (bytes > LIMITS.inputBytes) this.stop(startOf(name), PAST_LIMIT.inputBytes);
      lines += Math.max(countLines(text), countLines(text, "\r"));
      if (lines > LIMITS.lines) this.stop(startOf(name), PAST_LIMIT.lines);
    }
    const all = files.flatMap(({ name, text }) =>
      splitDocuments(text).map((document) => ({ file: name, document })),
    );
    const extra = all[LIMITS.documents];
    if (extra) this.stop(startOf(extra.file, extra.document.firstLine), PAST_LIMIT.documents);
    return all;
  }

  read(file: string, document: YamlDocument): void {
    const candidates = this.parse(file, document);
    this.count += candidates.length;
    if (this.count > LIMITS.documents) {
      this.stop(startOf(file, document.firstLine), PAST_LIMIT.documents);
    }
    for (const candidate of candidates) {
      const checked = checkObject(candidate);
      const { at } = checked;
      const locate = (path: Path = []): Position => ({
        file,
        ...document.locate([...at, ...path]),
      });
      if ("object" in checked) this.objects.push({ object: checked.object, locate });
      else for (const { path, message } of checked.issues) this.report(locate(path), message);
    }
  }

  finish(namespace: string): InputObject[] {
    settleNamespaces(
      this.objects.map(({ object }) => object),
      namespace,
    );
    const distinct = this.withoutRepeats();
    if (this.issues.length > 0) throw new InputError(this.issues);
    return distinct;
  }

  stop(position: Position, message: string): never {
    throw new InputError([...this.issues, { ...position, message }]);
  }

  private report(position: Position, message: string): void {
    if (this.issues.length === MOST_ISSUES) {
      this.stop(position, `Reading stopped here, after ${MOST_ISSUES} mistakes.`);
    }
    this.issues.push({ ...position, message });
  }

  private parse(file: string, document: YamlDocument): Candidate[] {
    try {
      const value = document.read(this.aliases);
      return value === null ? [] : unlist({ value, at: [] });
    } catch (error) {
      if (!isYamlError(error)) throw error;
      if (this.aliases.bytes < 0) this.stop({ file, ...error.at }, error.reason);
      this.report({ file, ...error.at }, error.reason);
      return [];
    }
  }

  /** Folders often repeat a Namespace word for word. Where copies differ, neither is the right one. */
  private withoutRepeats(): InputObject[] {
    const firsts = new Map<string, InputObject>();
    for (const input of this.objects) {
      const feed = feedOf(input.object);
      const first = firsts.get(objectIdentity(feed));
      if (!first) firsts.set(objectIdentity(feed), input);
      else if (stringify(first.object) !== stringify(input.object)) {
        const { file, line } = first.locate();
        const message = `${describe(feed)} is also at ${file}:${line}, with other content.`;
        this.report(input.locate(), message);
      }
    }
    return [...firsts.values()];
  }
}
