import { namespaces, secrets } from "./core-resources";
import { BERTH } from "./kinds/define";
import { type AnyObject, dig, isRecord, type KubeObject, type Resource } from "./object";
import { hubKinds, hubs } from "./resources";
import { InputError, type SourceFile } from "./source";
import { isYamlError, newAliasBudget, splitDocuments, type YamlDocument } from "./yaml-read";
import { toYaml } from "./yaml-write";

/** All that a hub stored at one moment, statuses and history included. */
export interface Backup {
  time: string;
  installLevel: number;
  /** The Hub object among them. */
  objects: AnyObject[];
}

const KIND = "HubBackup";
/** Close to the longest text that Node can hold. */
export const LARGEST_BACKUP = 500 * 2 ** 20;
const HEADING = new RegExp(`^\\s*(#.*\\s+|---\\s+)*apiVersion: \\S+\\s+kind: ${KIND}\\s`);

/** By its first lines. */
export function isBackup(text: string): boolean {
  return HEADING.test(text.slice(0, 2000));
}

export function resourceInBackup({ apiVersion, kind }: KubeObject): Resource | undefined {
  const all = [namespaces, secrets, ...hubKinds] as Resource[];
  return all.find((each) => each.apiVersion === apiVersion && each.kind === kind);
}

/** The heading counts the objects and the last line closes the file, so one that was cut short is refused. */
export function* backupText({ objects, ...facts }: Backup): Iterable<string> {
  yield "# A whole Berth hub, with its Secrets. Keep it private. To rebuild the hub: berth apply -f FILE\n";
  yield toYaml({ apiVersion: BERTH, kind: KIND, ...facts, objects: objects.length });
  for (const object of objects) yield `---\n${toYaml(object)}`;
  yield `---\n${toYaml({ end: KIND })}`;
}

export function readBackup({ name: file, text }: SourceFile): Backup {
  const refuse = (line: number, message: string, column = 1): never => {
    throw new InputError([{ file, line, column, message }]);
  };
  const read = (document: YamlDocument): unknown => {
    try {
      return document.read(newAliasBudget());
    } catch (error) {
      if (!isYamlError(error)) throw error;
      return refuse(error.at.line, error.reason, error.at.column);
    }
  };

  const documents = splitDocuments(text);
  const [heading, end] = [documents.shift(), documents.pop()].map((each) => each && read(each));
  if (dig(end, "end") !== KIND || dig(heading, "objects") !== documents.length)
    refuse(1, "The backup is not whole: it was cut short, or objects were added or taken out.");
  const objects = documents.map((document) => {
    const value = read(document);
    const isKnown =
      isRecord(value) &&
      typeof dig(value, "metadata", "name") === "string" &&
      resourceInBackup(value as AnyObject);
    return isKnown
      ? (value as AnyObject)
      : refuse(
          document.firstLine,
          "This Berth knows no such hub object. A later one may have made the backup.",
        );
  });
  if (!objects.some(({ kind }) => kind === hubs.kind)) refuse(1, "The backup has no Hub object.");
  return {
    time: String(dig(heading, "time")),
    installLevel: Number(dig(heading, "installLevel")),
    objects,
  };
}
