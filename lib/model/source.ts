import type { AnyObject } from "./object";

export interface SourceFile {
  name: string;
  text: string;
}

/** Lines and columns count from 1. */
export interface Position {
  file: string;
  line: number;
  column: number;
}

/** Something wrong with what a user wrote. The message never quotes a Secret's value. */
export interface InputIssue extends Position {
  message: string;
}

export type Path = readonly (string | number)[];

/** One checked object from a user's file. */
export interface InputObject {
  object: AnyObject;
  /** Where a field was written; for a field that is not there, its nearest parent. */
  locate(path?: Path): Position;
}

export function formatIssue({ file, line, column, message }: InputIssue): string {
  return `${file}:${line}:${column}: ${message}`;
}

/** Input that could not be read. Nothing has been written. */
export class InputError extends Error {
  override readonly name = "InputError";

  constructor(readonly issues: InputIssue[]) {
    super(issues.map(formatIssue).join("\n"));
  }
}

export function isInputError(error: unknown): error is InputError {
  return error instanceof Error && error.name === "InputError";
}
