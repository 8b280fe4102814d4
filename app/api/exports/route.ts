import * as contract from "@/lib/contract/changes";
import { route } from "@/lib/http/route";
import { exportObjects } from "@/lib/service/export";

export const POST = route(contract.exportObjects, exportObjects);
