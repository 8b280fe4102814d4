// npm runs this before it packs Berth, and when it installs Berth from a git address.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import process from "node:process";

const root = join(import.meta.dirname, "..");
const { INIT_CWD = "", npm_command: command } = process.env;

// It also runs for `npm ci` and `npx` in a checkout, where the build is a step of its own.
const isInCheckout = `${INIT_CWD}/`.startsWith(`${root}/`);
if (!isInCheckout || command === "pack" || command === "publish")
  execFileSync("npm", ["run", "build", "--", "--if-stale"], { cwd: root, stdio: ["ignore", 2, 2] });
