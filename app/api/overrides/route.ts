import * as contract from "@/lib/contract/overrides";
import { route } from "@/lib/http/route";
import { listOverrides } from "@/lib/service/overrides";

export const GET = route(contract.listOverrides, listOverrides);
