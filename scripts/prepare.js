// npm runs this before it packs Berth, and when it installs Berth from a git address.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";

const root = join(import.meta.dirname, "..");
const { INIT_CWD = "", npm_command: command } = process.env;
const npm = (...args) => execFileSync("npm", args, { cwd: root, stdio: ["ignore", 2, 2] });

// It also runs for `npm ci` and `npx` in a checkout, where the build is a step of its own.
const isInCheckout = `${INIT_CWD}/`.startsWith(`${root}/`);
if (!isInCheckout || command === "pack" || command === "publish") {
  // Under `npm install --global`, npm leaves the clone without its tools.
  if (!existsSync(join(root, "node_modules", "tsx")))
    npm("ci", "--global=false", "--prefix", root, "--include=dev", "--ignore-scripts");
  npm("run", "--global=false", "--prefix", root, "build", "--", "--if-stale");
}
