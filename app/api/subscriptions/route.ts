import * as contract from "@/lib/contract/subscriptions";
import { route } from "@/lib/http/route";
import { listSubscriptions } from "@/lib/service/subscriptions";

export const GET = route(contract.listSubscriptions, listSubscriptions);
