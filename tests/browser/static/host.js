// A plain static server on a free loopback port: no listings, and faults on request.

import { once } from "node:events";
import { createReadStream, statSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { buffer } from "node:stream/consumers";
/** @import {IncomingMessage, ServerResponse} from "node:http" */

/** @type {Record<string, string>} */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };
/** Not at the root, so that every address must be relative. */
const PREFIX = "/games/mill/";

export class Host {
  #server = createServer((request, response) => this.#answer(request, response));
  #site;
  #db;
  /** @type {{path: string, status: number, bytes: number}[]} */
  log = [];
  ignoresRanges = false;
  isDown = false;
  /** @type {(path: string) => number | undefined} */
  statusFor = () => undefined;
  /** @type {(path: string, start: number) => boolean} */
  spoils = () => false;
  /** @type {(path: string) => unknown} */
  waitsFor = () => null;
  /** Whether a missing file gets the front page. */
  fallsBack = false;
  /** @type {Record<string, string>} */
  headers = {};

  /**
   * @param {string} site
   * @param {string} db the folder that is served as db/
   */
  constructor(site, db) {
    this.#site = site;
    this.#db = db;
  }

  async start() {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    return this;
  }

  close() {
    this.#server.close().closeAllConnections();
  }

  get url() {
    return `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (this.#server.address()).port}${PREFIX}`;
  }

  /** The bytes of tables that it has sent. */
  get tableBytes() {
    return this.log.reduce((sum, { path, bytes }) => sum + (path.startsWith("db/") ? bytes : 0), 0);
  }

  /** @type {(request: IncomingMessage, response: ServerResponse) => Promise<unknown>} */
  #answer = async (request, response) => {
    if (this.isDown) return request.socket.destroy();
    const path = new URL(request.url ?? "", this.url).pathname.replace(PREFIX, "") || "index.html";
    await this.waitsFor(path);
    /** @type {(status: number, headers?: object, body?: Buffer | string) => void} */
    const send = (status, headers = {}, body = "") => {
      this.log.push({ path, status, bytes: body.length });
      response.writeHead(status, { ...this.headers, ...headers, "content-length": body.length }).end(body);
    };
    const status = this.statusFor(path);
    if (status) return send(status);
    const file = path.startsWith("db/") ? join(this.#db, path.slice(3)) : join(this.#site, path);
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats?.isFile()) return this.fallsBack ? send(200, { "content-type": "text/html" }, "<p>Welcome") : send(404);
    const range = this.ignoresRanges ? null : /^bytes=(\d+)-(\d+)$/.exec(request.headers.range ?? "");
    const [start, end] = range ? [Number(range[1]), Math.min(Number(range[2]), stats.size - 1)] : [0, stats.size - 1];
    if (range && start > end) return send(416);
    const body = end < 0 ? Buffer.alloc(0) : await buffer(createReadStream(file, { start, end }));
    if (this.spoils(path, start)) body.fill(0x55, body.length >> 1);
    const type = { "content-type": TYPES[extname(file)] ?? "application/octet-stream" };
    return range ? send(206, { ...type, "content-range": `bytes ${start}-${end}/${stats.size}` }, body) : send(200, type, body);
  };
}
