import fc from "fast-check";

const FRAGMENTS = [
  ..."\n\n\n   \t\r#:-?,[]{}&*!|>'\"%@`\\=~._+019aex",
  ..."\0\x1b\x7f\x85\xa0\u200b\u2028\ufeffé😀",
  ..."--- ... << no Y null 0x 0o 0b 1e3 .inf .nan 2024-01-02 1:30 __proto__ name".split(" "),
  ": ",
  "- ",
  " #",
];

const text = fc
  .array(fc.constantFrom(...FRAGMENTS), { maxLength: 6 })
  .map((fragments) => fragments.join(""));

const number = fc.oneof(fc.integer(), fc.double({ noNaN: true, noDefaultInfinity: true }));

/** JSON values whose text is made of all that means something in YAML. */
export const awkwardValue = fc
  .letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.oneof(text, text, text, number, fc.boolean(), fc.constant(null)),
      fc.array(tie("value"), { maxLength: 4 }),
      fc.array(fc.tuple(text, tie("value")), { maxLength: 4 }).map(Object.fromEntries),
    ),
  }))
  // Through JSON, which has no negative zero.
  .value.map((value) => JSON.parse(JSON.stringify(value)));
