import { expect, test } from "vitest";
import { kindsReference } from "@/scripts/kinds-reference";

test("docs/kinds.md is current; if not, run `npm run reference`", async () => {
  await expect(kindsReference()).toMatchFileSnapshot("../../../docs/kinds.md");
});
