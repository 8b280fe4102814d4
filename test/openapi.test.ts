import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openApiOf } from "@/lib/contract/openapi";
import { operations } from "@/scripts/openapi";
import { ROOT } from "./support/cli";

const { paths } = JSON.parse(JSON.stringify(openApiOf(await operations(), "1")));

test("the OpenAPI document has every route, and no other", async () => {
  const files = await readdir(join(ROOT, "app"), { recursive: true });
  const routes = [];
  for (const file of files.filter((each) => /^api\/.*route\.ts$/.test(each))) {
    const path = `/${file.replace("/route.ts", "").replace(/\[(\w+)\]/g, "{$1}")}`;
    const source = await readFile(join(ROOT, "app", file), "utf8");
    for (const [, method] of source.matchAll(/export \w+ (GET|POST)\b/g))
      routes.push(`${method} ${path}`);
  }
  const described = Object.entries(paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`),
  );
  expect(described.sort()).toEqual(routes.sort());
});

test("each field is described where it travels", () => {
  const { get, post } = paths["/api/clusters/{namespace}/{name}/leave"];
  expect(get.parameters).toMatchObject([
    { name: "namespace", in: "path", required: true },
    { name: "name", in: "path", required: true },
    { name: "workloads", in: "query", required: false, schema: { enum: ["keep", "remove"] } },
  ]);
  expect(Object.keys(post.requestBody.content["application/json"].schema.properties)).toEqual([
    "workloads",
  ]);
  expect(post.responses[200].content["application/json"].schema.required).toContain("gone");
});
