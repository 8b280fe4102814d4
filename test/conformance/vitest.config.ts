import { defineConfig } from "vitest/config";
import { integration, shared } from "../../vitest.config.ts";

export default defineConfig({
  ...shared,
  test: {
    ...shared.test,
    projects: [
      { extends: true, test: { name: "cases", include: ["test/conformance/*.cases.ts"] } },
      {
        extends: true,
        test: {
          ...integration,
          name: "samples",
          maxWorkers: 1,
          include: ["test/conformance/*.samples.ts"],
        },
      },
    ],
  },
});
