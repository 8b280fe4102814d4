import * as contract from "@/lib/contract/placement";
import { route } from "@/lib/http/route";
import { explainPlacement } from "@/lib/service/placement";

export const GET = route(contract.explainPlacement, explainPlacement);
