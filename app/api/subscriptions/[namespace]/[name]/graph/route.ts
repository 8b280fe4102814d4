import * as contract from "@/lib/contract/graph";
import { route } from "@/lib/http/route";
import { getGraph } from "@/lib/service/graph";

export const GET = route(contract.getGraph, getGraph);
