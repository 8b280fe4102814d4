import * as contract from "@/lib/contract/provenance";
import { route } from "@/lib/http/route";
import { getFieldAcross } from "@/lib/service/provenance";

export const GET = route(contract.getFieldAcross, getFieldAcross);
