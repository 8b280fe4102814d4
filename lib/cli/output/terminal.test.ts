import { expect, test } from "vitest";
import { diffLines } from "./diff";
import { table } from "./layout";
import { bad, render } from "./terminal";

test("colour is only for a terminal", () => {
  expect(render([["a ", bad("b")]], false)).toBe("a b\n");
  expect(render([["a ", bad("b")]], true)).toBe("a \x1b[31mb\x1b[39m\n");
});

test("text cannot move the cursor, add a line or turn what follows around", () => {
  expect(render([["a\x1b[2K\r\nb\x9b\u202ec\td"]], true)).toBe(
    "a\\u001b[2K\\u000d\\nb\\u009b\\u202ec\td\n",
  );
});

test("a table lines up by visible width, and drops a column with nothing in it", () => {
  const rows = [
    [bad("a"), "", "1"],
    ["longer", "", "2"],
  ];
  expect(render(table(rows, ["NAME", "NOTE", "N"]), false)).toBe(
    "NAME    N\na       1\nlonger  2\n",
  );
});

test("a diff folds what is far from a change", () => {
  const text = (last) => `${[..."abcdefg", last].join("\n")}\n`;
  expect(render(diffLines(text("old"), text("new")), false)).toBe(
    "  …\n  e\n  f\n  g\n- old\n+ new\n",
  );
  expect(render(diffLines(undefined, "a\nb\n"), false)).toBe("+ a\n+ b\n");
});
