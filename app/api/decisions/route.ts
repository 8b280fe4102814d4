import * as contract from "@/lib/contract/overrides";
import { route } from "@/lib/http/route";
import { decide } from "@/lib/service/decisions";

export const POST = route(contract.decide, decide);
