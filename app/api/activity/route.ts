import * as contract from "@/lib/contract/activity";
import { route } from "@/lib/http/route";
import { listActivity } from "@/lib/service/activity";

export const GET = route(contract.listActivity, listActivity);
