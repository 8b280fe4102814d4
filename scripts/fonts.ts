import { mkdir, readFile, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { join } from "node:path";
import subsetFont from "subset-font";

/** `app/fonts.css` takes them from here. */
export const FONTS_FOLDER = ".fonts";

function characters(first: number, last: number): string {
  return String.fromCharCode(...Array.from({ length: last - first + 1 }, (_, at) => first + at));
}

/** Latin-1, and the punctuation that the console writes. */
const KEPT = `${characters(0x20, 0x7e)}${characters(0xa0, 0xff)}–—‘’“”•…−↑↓€`;

/** Without ligatures, which would also make two characters of a user's text look like one. */
const FONTS = [
  {
    name: "sans.woff2",
    source: "@fontsource-variable/inter/files/inter-latin-wght-normal.woff2",
    // The console's two weights, as `app/globals.css` has them.
    options: { keepFeatures: ["kern", "tnum"], variationAxes: { wght: { min: 400, max: 560 } } },
  },
  {
    name: "mono.woff2",
    source: "@fontsource/jetbrains-mono/files/jetbrains-mono-latin-400-normal.woff2",
    options: { keepFeatures: [] },
  },
];

/** Cuts the fonts down to what the console uses, which is less than half. Every first screen loads both. */
export async function buildFonts(root: string): Promise<void> {
  const { resolve } = createRequire(import.meta.url);
  await mkdir(join(root, FONTS_FOLDER), { recursive: true });
  for (const { name, source, options } of FONTS) {
    const whole = await readFile(resolve(source));
    const part = await subsetFont(whole, KEPT, { ...options, targetFormat: "woff2" });
    await writeFile(join(root, FONTS_FOLDER, name), part);
  }
}
