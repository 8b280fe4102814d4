import * as monaco from "monaco-editor/editor.js";
import "monaco-editor/features/register.all.js";
import "monaco-editor/languages/definitions/yaml/register.js";
import { configureMonacoYaml, type JSONSchema } from "monaco-yaml";

export { monaco };

/** The workers are bundled ahead by scripts/monaco-workers.ts. */
function spawn(label: string | undefined): Worker {
  return new Worker(`/monaco/${label === "yaml" ? "yaml" : "editor"}.worker.js`, {
    type: "module",
  });
}

self.MonacoEnvironment = { getWorker: (_, label) => spawn(label) };

/** monaco-yaml asks for its worker as Monaco once took it, and expects these two messages. */
function createWebWorker(options: { label?: string; createData?: unknown }): unknown {
  const worker = spawn(options.label);
  worker.postMessage("ignore");
  worker.postMessage(options.createData);
  return monaco.editor.createWebWorker({ worker });
}

const shimmed = { ...monaco, editor: { ...monaco.editor, createWebWorker } };
const yaml = configureMonacoYaml(shimmed as unknown as Parameters<typeof configureMonacoYaml>[0], {
  enableSchemaRequest: false,
  hoverSchemaSource: false,
  yamlVersion: "1.1",
});

let current: JSONSchema | undefined;

/** Drives completion, hover docs and inline errors in every file. */
export function setSchema(schema: JSONSchema): void {
  if (schema === current) return;
  current = schema;
  void yaml.update({ schemas: [{ uri: "berth:schema", fileMatch: ["*"], schema }] });
}
