import type { ChartSecrets, SecretNames } from "@/lib/model/chart";
import type { Secret } from "@/lib/model/core-resources";
import { isRecord } from "@/lib/model/object";
import { isYamlError, parseValue } from "@/lib/model/yaml-read";

const VALUES_KEY = "values.yaml";

/** What a chart takes from the hub's Secrets. No error quotes their data. */
export async function readChartSecrets(
  { pullSecret, valuesFrom }: SecretNames,
  read: (key: string) => Promise<Secret | undefined>,
): Promise<Pick<ChartSecrets, "login" | "values">> {
  const entry = async (name: string, key: string): Promise<string> => {
    const secret = await read(name);
    if (!secret) throw new Error(`the Secret ${name} does not exist on the hub`);
    const value = secret.data?.[key];
    if (value === undefined) throw new Error(`the Secret ${name} has no key ${key}`);
    return Buffer.from(value, "base64").toString();
  };
  return {
    login: pullSecret
      ? {
          username: await entry(pullSecret, "username"),
          password: await entry(pullSecret, "password"),
        }
      : undefined,
    values: valuesFrom ? valuesIn(await entry(valuesFrom, VALUES_KEY), valuesFrom) : undefined,
  };
}

function valuesIn(text: string, name: string): Record<string, unknown> {
  let flaw = "is not a YAML map";
  try {
    const values = parseValue(text) ?? {};
    if (isRecord(values)) return values;
  } catch (error) {
    flaw = `is not valid YAML${isYamlError(error) ? ` on line ${error.at.line}` : ""}`;
  }
  throw new Error(`${VALUES_KEY} in the Secret ${name} ${flaw}`);
}
