import * as contract from "@/lib/contract/provenance";
import { route } from "@/lib/http/route";
import { getFieldAcross } from "@/lib/service/field-across";

export const GET = route(contract.getFieldAcross, getFieldAcross);
