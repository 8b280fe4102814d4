import js from "@eslint/js";
import next from "@next/eslint-plugin-next";
import reactHooks from "eslint-plugin-react-hooks";
import { defineConfig, globalIgnores } from "eslint/config";
import typescript from "typescript-eslint";

/** What each folder of lib/ may import. docs/architecture.md says why. */
const mayImport = {
  model: [],
  engine: ["model"],
  kube: ["model"],
  fleet: ["model", "kube"],
  reconcile: ["model", "engine", "kube", "fleet"],
  contract: ["model"],
  service: ["model", "engine", "kube", "fleet", "contract"],
  http: ["model", "contract", "service"],
  client: ["model", "contract"],
  sandbox: ["model", "kube"],
  cli: ["model", "engine", "kube", "fleet", "reconcile", "contract", "service", "http", "sandbox"],
};
const tests = ["**/*.test.ts", "test/**", "e2e/**"];

function onlyImports(allowed, ...morePatterns) {
  const others = Object.keys(mayImport).filter((layer) => !allowed.includes(layer));
  const layers = {
    regex: `^(@/lib/|(\\.\\./)+(lib/)?)(${others.join("|")})(/|$)`,
    message: `From lib/, this folder may import only: ${allowed.join(", ")}.`,
  };
  return { "no-restricted-imports": ["error", { patterns: [layers, ...morePatterns] }] };
}

const noPages = { regex: "^(@/|(\\.\\./)+)(app|components)/", message: "lib/ knows no pages." };
const noInputOutput = { regex: "^(node:|undici$)", message: "The engine does no I/O." };

export default defineConfig(
  globalIgnores(["dist", ".next", "public/monaco", "test-results", "next-env.d.ts"]),
  js.configs.recommended,
  typescript.configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "@typescript-eslint/no-unused-vars": ["error", { ignoreRestSiblings: true }],
    },
  },
  {
    files: ["{app,components,lib,scripts,bench}/**/*.{ts,tsx}"],
    ignores: tests,
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "@typescript-eslint/no-floating-promises": "error",
      "@typescript-eslint/no-misused-promises": "error",
      "@typescript-eslint/no-non-null-assertion": "error",
    },
  },
  Object.entries(mayImport).map(([layer, allowed]) => ({
    files: [`lib/${layer}/**`],
    ignores: tests,
    rules: onlyImports(
      [layer, ...allowed],
      noPages,
      ...(layer === "engine" ? [noInputOutput] : []),
    ),
  })),
  {
    files: ["lib/engine/**"],
    ignores: tests,
    rules: {
      "no-restricted-globals": ["error", "process", "fetch", "performance", "setTimeout"],
      "no-restricted-properties": [
        "error",
        { object: "Date", property: "now", message: "Take the time as an argument." },
        { object: "Math", property: "random", message: "The same input gives the same plan." },
      ],
    },
  },
  {
    files: ["{app,components}/**/*.{ts,tsx}"],
    extends: [reactHooks.configs.flat.recommended, next.configs.recommended],
    rules: {
      ...onlyImports(["client", "contract", "model"]),
      "no-restricted-syntax": [
        "error",
        {
          selector:
            ":matches(JSXIdentifier, Identifier)[name=/^(dangerouslySetInnerHTML|(inner|outer|insertAdjacent)HTML|srcDoc)$/]",
          message: "Names, labels, messages and Helm notes stay text.",
        },
      ],
    },
  },
  { files: ["app/api/**"], rules: onlyImports(["http", "service", "contract", "model"]) },
);
