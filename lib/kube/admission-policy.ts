import { builtIn } from "@/lib/model/core-resources";
import type { Kind } from "@/lib/model/kinds/define";
import { type ObjectName, type Resource, splitApiVersion } from "@/lib/model/object";
import type { Owned } from "./install-owned";

const ADMISSION = "admissionregistration.k8s.io/v1";

export const admissionPolicies = builtIn(
  ADMISSION,
  "ValidatingAdmissionPolicy",
  "validatingadmissionpolicies",
  false,
);
export const admissionBindings = builtIn(
  ADMISSION,
  "ValidatingAdmissionPolicyBinding",
  "validatingadmissionpolicybindings",
  false,
);

interface Validation {
  expression: string;
  reason: "Forbidden" | "Invalid";
  message: string;
  messageExpression?: string;
}

export interface Policy {
  name: string;
  rules: object[];
  /** It is asked only about writes there. */
  namespace?: string;
  /** It is in force only while this object exists. */
  parameter?: { kind: { apiVersion: string; kind: string }; at: ObjectName };
  /** CEL. Any write for which it is false passes, at little cost to the server. */
  condition?: string;
  failurePolicy?: "Ignore";
  variables?: { name: string; expression: string }[];
  validations: Validation[];
}

export function rule(
  kind: Pick<Kind, "apiVersion" | "plural">,
  operations: ("CREATE" | "UPDATE" | "DELETE")[],
  subresource?: string,
): object {
  return {
    apiGroups: [splitApiVersion(kind.apiVersion).group],
    apiVersions: ["*"],
    operations,
    resources: [subresource ? `${kind.plural}/${subresource}` : kind.plural],
  };
}

/** The ValidatingAdmissionPolicy, and its binding. */
export function objectsOf({
  name,
  rules,
  namespace,
  parameter,
  condition,
  failurePolicy,
  variables,
  validations,
}: Policy): Owned[] {
  const { kind, at } = parameter ?? {};
  const policy = {
    failurePolicy: failurePolicy ?? "Fail",
    matchConstraints: {
      resourceRules: rules,
      ...(namespace && {
        namespaceSelector: { matchLabels: { "kubernetes.io/metadata.name": namespace } },
      }),
    },
    ...(kind && { paramKind: { apiVersion: kind.apiVersion, kind: kind.kind } }),
    ...(condition && { matchConditions: [{ name: "condition", expression: condition }] }),
    ...(variables && { variables }),
    validations,
  };
  const binding = {
    policyName: name,
    validationActions: ["Deny"],
    ...(at && { paramRef: { ...at, parameterNotFoundAction: "Allow" } }),
  };
  const owned = (resource: Resource, spec: object): Owned => ({
    resource,
    object: { apiVersion: ADMISSION, kind: resource.kind, metadata: { name }, spec },
  });
  return [owned(admissionPolicies, policy), owned(admissionBindings, binding)];
}
