import * as contract from "@/lib/contract/activity";
import { route } from "@/lib/http/route";
import { exportActivity } from "@/lib/service/activity";

export const GET = route(contract.exportActivity, exportActivity);
