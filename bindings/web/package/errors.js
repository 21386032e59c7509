// The one error type of the package.

/** @import {ErrorKind} from "./mlyn.js" */
/** @typedef {{kind: ErrorKind, message: string, table?: string, command?: string, file?: string}} Fault */

export class MlynError extends Error {
  /** @param {Fault} fault */
  constructor({ kind, message, ...details }) {
    super(message);
    this.name = "MlynError";
    this.kind = kind;
    Object.assign(this, details);
  }
}

/** @type {(message: string) => MlynError} */
export const badInput = (message) => new MlynError({ kind: "input", message });

/** @type {(error: unknown) => string} */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));
