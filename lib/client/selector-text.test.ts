import { expect, test } from "vitest";
import { parseSelector, selectorText, withValue } from "./selector-text";

test.each([
  "",
  "gpu",
  "a=, b=c",
  "env=prod, env=test",
  "env=prod, region in (eu, us), !old, a!=b, gpu",
])("%j comes back as it was typed", (text) => {
  const parsed = parseSelector(text);
  expect("value" in parsed && selectorText(parsed.value)).toBe(text);
});

test.each([
  ["gpus>2", "cannot compare"],
  ["gpu env=prod", "comma"],
  ["region in (eu", "Close the list"],
])("%j is refused", (text, why) => {
  expect(parseSelector(text)).toEqual({ mistake: expect.stringContaining(why) });
});

test("another value of a key is an alternative, and another key a further test", () => {
  const eu = withValue({}, "region", "eu");
  expect(eu).toEqual({ matchLabels: { region: "eu" } });
  expect(withValue(eu, "region", "eu")).toEqual(eu);
  const wider = withValue(withValue(withValue(eu, "region", "us"), "env", "prod"), "region", "ap");
  expect(selectorText(wider)).toBe("env=prod, region in (eu, us, ap)");
});
