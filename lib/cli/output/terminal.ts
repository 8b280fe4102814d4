import { createInterface } from "node:readline/promises";
import { styleText } from "node:util";

type Style = "bold" | "dim" | "red" | "green" | "yellow" | "blue";

/** Output stays in pieces until it is written, so that no text can bring in a style of its own. */
export type Piece = string | { text: string; style: Style };
export type Line = Piece[];

const styled =
  (style: Style) =>
  (text: string): Piece => ({ text, style });

export const strong = styled("bold");
export const quiet = styled("dim");
export const bad = styled("red");
export const good = styled("green");
export const warning = styled("yellow");
export const busy = styled("blue");

/** Characters that move the cursor, start an escape sequence, or reverse the text after them. */
const UNSAFE = /(?!\t)[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

function escaped(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

export function textOf(piece: Piece): string {
  const text = typeof piece === "string" ? piece : piece.text;
  return text.replace(UNSAFE, (found) => (found === "\n" ? "\\n" : escaped(found)));
}

export function render(lines: Line[], inColour: boolean): string {
  const draw = (piece: Piece): string =>
    inColour && typeof piece !== "string"
      ? styleText(piece.style, textOf(piece), { validateStream: false })
      : textOf(piece);
  return lines.map((line) => `${line.map(draw).join("").trimEnd()}\n`).join("");
}

function write(stream: NodeJS.WriteStream, lines: Line[]): void {
  const { NO_COLOR, TERM } = process.env;
  stream.write(render(lines, stream.isTTY && !NO_COLOR && TERM !== "dumb"));
}

/** A command's result, on standard output. */
export function print(lines: Line[]): void {
  write(process.stdout, lines);
}

/** Progress and errors, on standard error. */
export function tell(lines: Line[]): void {
  write(process.stderr, lines);
}

export function printJson(value: unknown): void {
  const json = JSON.stringify(value, null, 2);
  process.stdout.write(
    `${json.replace(UNSAFE, (found) => (found === "\n" ? found : escaped(found)))}\n`,
  );
}

export function canAsk(): boolean {
  return process.stdin.isTTY && process.stderr.isTTY;
}

/** Anything but a yes is a no, Ctrl-C and Ctrl-D included. */
export async function confirm(question: string): Promise<boolean> {
  const prompt = createInterface({ input: process.stdin, output: process.stderr });
  const closed = new Promise<string>((resolve) => prompt.once("close", () => resolve("")));
  const asked = prompt.question(`${textOf(question)} [y/N] `).catch(() => "");
  const answer = await Promise.race([asked, closed]);
  prompt.close();
  return /^y(es)?$/i.test(answer.trim());
}
