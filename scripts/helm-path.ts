// Prints where a Helm that suits Berth is, and fetches one first if need be.
import { ensureHelm } from "@/lib/sandbox/programs/programs";

console.log(await ensureHelm());
