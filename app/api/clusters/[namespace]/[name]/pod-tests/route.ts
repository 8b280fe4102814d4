import * as contract from "@/lib/contract/pod-rules";
import { route } from "@/lib/http/route";
import { testPod } from "@/lib/service/pod-outlook";

export const POST = route(contract.testPod, testPod);
