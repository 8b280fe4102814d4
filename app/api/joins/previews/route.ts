import * as contract from "@/lib/contract/membership";
import { route } from "@/lib/http/route";
import { previewJoin } from "@/lib/service/join";

export const POST = route(contract.previewJoin, previewJoin);
