import * as contract from "@/lib/contract/subscriptions";
import { route } from "@/lib/http/route";
import { getSubscription } from "@/lib/service/subscriptions";

export const GET = route(contract.getSubscription, getSubscription);
