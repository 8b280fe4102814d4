import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { createProgram } from "./program";

const program = createProgram();
const names = program
  .createHelp()
  .visibleCommands(program)
  .map((command) => command.name())
  .filter((name) => name !== "help");

function examplesOf(name: string) {
  let help = "";
  const command = program.commands.find((each) => each.name() === name)!;
  command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
  return help.split("Examples:\n")[1].trim().split("\n");
}

/** Throws what the command would say of these arguments, and runs nothing. */
function parse(line: string) {
  const parser = createProgram();
  for (const command of parser.commands)
    command.configureOutput({ writeErr() {} }).action(() => undefined);
  const words = line
    .slice(line.indexOf("berth "))
    .replace(/ > .*/, "")
    .match(/"[^"]*"|\S+/g)!;
  return parser.parse(words.slice(1), { from: "user" }).args[0];
}

test.each(names)("berth %s takes the examples in its help, and is in the docs", (name) => {
  expect(new Set(examplesOf(name).map(parse))).toEqual(new Set([name]));
  expect(readFileSync("docs/cli.md", "utf8")).toMatch(new RegExp(`\`(berth )?${name}\\b`));
});
