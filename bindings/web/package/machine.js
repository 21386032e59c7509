// The WebAssembly module. It asks questions in JSON and takes bytes; ../src/host.rs is the other side.

import { MlynError, messageOf } from "./errors.js";
/** @import {Fault} from "./errors.js" */
/** @import {Disk} from "./platform.js" */

/** The reply to a question whose bytes are still on their way. */
export const NOT_YET = Symbol("not yet");

/** @typedef {["size" | "list" | "news", string] | ["read", string, number, number] | ["body"]} Question */
/** @typedef {Uint8Array | Error | typeof NOT_YET | string[] | number | boolean | null} Reply */
/** @typedef {{answer: any, error?: undefined} | {error: Fault, answer?: undefined}} Result */

const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];

/** @type {Promise<WebAssembly.Module> | null} */
let compiled = null;

/** @param {Disk} disk */
async function compile(disk) {
  const url = new URL("./mlyn.wasm", import.meta.url);
  try {
    if (disk) return await WebAssembly.compile(await disk.readWhole(url));
    const response = await fetch(url);
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    // Not compileStreaming, which insists on a media type that not every server knows.
    return await WebAssembly.compile(await response.arrayBuffer());
  } catch (error) {
    compiled = null;
    throw new MlynError({ kind: "io", message: `${url} cannot be loaded: ${messageOf(error)}` });
  }
}

/** @type {(reply: Reply | object) => [number, Uint8Array]} */
function encode(reply) {
  if (reply === NOT_YET) return [1, new Uint8Array()];
  if (reply instanceof Error) return [2, encoder.encode(reply.message)];
  return [0, reply instanceof Uint8Array ? reply : encoder.encode(JSON.stringify(reply))];
}

export class Machine {
  #module;
  #settings;
  /** @type {{memory: WebAssembly.Memory, mlyn_run: () => void} | null} */
  #exports = null;
  #isOpen = false;
  /** @type {(question: any) => Reply | object} */
  #hear = () => null;
  #reply = encode(null);

  /** @type {(disk: Disk, settings: {memory: number, books: boolean}) => Promise<Machine>} */
  static load = async (disk, settings) => new Machine(await (compiled ??= compile(disk)), settings);

  /**
   * @param {WebAssembly.Module} module
   * @param {{memory: number, books: boolean}} settings
   */
  constructor(module, settings) {
    this.#module = module;
    this.#settings = settings;
  }

  /** Forgets the open files, the decoded pages and the proofs. */
  restart() {
    this.#isOpen = false;
  }

  /**
   * @param {object} request one of those in ../src/requests.rs
   * @param {(question: Question) => Reply} consult must not throw
   * @returns {Result}
   */
  run(request, consult = () => null) {
    if (!this.#isOpen) this.#send({ open: this.#settings }, consult);
    this.#isOpen = true;
    return this.#send(request, consult);
  }

  /** @type {(request: object, consult: (question: Question) => Reply) => Result} */
  #send = (request, consult) => {
    /** @type {Result} */
    let result = { error: { kind: "other", message: "there is no answer" } };
    let panic = "";
    this.#hear = (question) => {
      const [topic, text] = question;
      if (topic === "request") return request;
      if (topic === "answer") result = { answer: JSON.parse(text) };
      else if (topic === "error") result = { error: text };
      else if (topic === "panic") panic = text;
      else return consult(question);
      return null;
    };
    try {
      (this.#exports ??= this.#instantiate()).mlyn_run();
    } catch (error) {
      // After a trap its memory is in no known state.
      [this.#exports, this.#isOpen] = [null, false];
      throw new MlynError({ kind: "other", message: `mlyn has failed, or run out of memory: ${panic || messageOf(error)}` });
    }
    return result;
  };

  #instantiate() {
    /** @type {(at: number, length: number) => Uint8Array} */
    const bytes = (at, length) => new Uint8Array(exports.memory.buffer, at >>> 0, length);
    const host = {
      /** @type {(at: number, length: number) => number} */
      mlyn_ask: (at, length) => {
        this.#reply = encode(this.#hear(JSON.parse(decoder.decode(bytes(at, length)))));
        return 1 + this.#reply[1].length;
      },
      /** @param {number} at */
      mlyn_collect: (at) => {
        const [status, payload] = this.#reply;
        bytes(at, 1)[0] = status;
        bytes(at + 1, payload.length).set(payload);
      },
    };
    const { exports } = /** @type {{exports: any}} */ (new WebAssembly.Instance(this.#module, { host }));
    return exports;
  }
}
