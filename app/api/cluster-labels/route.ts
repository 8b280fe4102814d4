import * as contract from "@/lib/contract/subscription-form";
import { route } from "@/lib/http/route";
import { listClusterLabels } from "@/lib/service/subscription-form";

export const GET = route(contract.listClusterLabels, listClusterLabels);
