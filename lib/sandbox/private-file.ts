import { realpath, rename, rm, stat, writeFile } from "node:fs/promises";

/**
 * Writes a file that only its user can read. Neither a reader nor a kill ever meets half of it, and a
 * failure leaves the old one. It takes pieces, which write-file-atomic does not, for a large backup.
 */
export async function writePrivateFile(
  path: string,
  text: string | Iterable<string>,
): Promise<void> {
  // A rename would put a file in the place of a pipe, a device or a link.
  const present = await stat(path).catch(() => undefined);
  if (present && !present.isFile()) return writeFile(path, text);
  const target = present ? await realpath(path) : path;
  const draft = `${target}.${process.pid}.part`;
  await rm(draft, { force: true });
  try {
    await writeFile(draft, text, { flag: "wx", mode: 0o600, flush: true });
    await rename(draft, target);
  } catch (error) {
    await rm(draft, { force: true });
    throw error;
  }
}
