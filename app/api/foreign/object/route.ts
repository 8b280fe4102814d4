import * as contract from "@/lib/contract/foreign";
import { route } from "@/lib/http/route";
import { getForeignObject } from "@/lib/service/foreign";

export const GET = route(contract.getForeignObject, getForeignObject);
