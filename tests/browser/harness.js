// Small tables, a server on a free loopback port, and a browser to look at it with.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
/** @import {BrowserContextOptions, Page} from "playwright-core" */

const root = fileURLToPath(new URL("../..", import.meta.url));
const binary = process.env.MLYN ?? resolve(root, process.env.CARGO_TARGET_DIR ?? "target", "debug", "mlyn");

function findChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const found = process.env.CHROMIUM ?? folders.map((folder) => join(folder, "chromium")).find(existsSync);
  if (!found) throw new Error("chromium is not on PATH; install it or set CHROMIUM");
  return found;
}

/** Owns a browser, servers and databases until it is closed. */
export class Harness {
  #folder = mkdtempSync(join(tmpdir(), "mlyn-browser-"));
  /** @type {import("node:child_process").ChildProcess[]} */
  #servers = [];
  #browser = chromium.launch({
    executablePath: findChromium(),
    args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
  });

  /** @param {string} name */
  path(name) {
    return join(this.#folder, name);
  }

  /**
   * Runs a command on the database of this name, and returns what it prints.
   * @type {(db: string, ...args: string[]) => string}
   */
  mlyn = (db, ...args) => execFileSync(binary, [...args, "--db", this.path(db)], { encoding: "utf8", stdio: "pipe" });

  /**
   * Runs a command as the page advises it.
   * @param {string} command
   */
  follow(command) {
    execFileSync(binary, command.split(" ").slice(1), { stdio: "pipe", env: { MLYN_DB: this.path("elsewhere") } });
  }

  /** @type {(from: string, to: string) => void} */
  copy = (from, to) => cpSync(this.path(from), this.path(to), { recursive: true });

  /** @param {import("node:test").TestContext} test */
  async blankPage(test) {
    const page = await (await this.#browser).newPage();
    test.after(() => page.context().close());
    return page;
  }

  /**
   * Starts a server on the database of this name, and returns its URL.
   * @type {(db: string, ...args: string[]) => Promise<string>}
   */
  serve = async (db, ...args) => {
    const server = spawn(binary, ["serve", "--port", "0", "--json", "--db", this.path(db), ...args], {
      stdio: ["ignore", "pipe", "inherit"],
    });
    this.#servers.push(server);
    const [line] = await once(createInterface(server.stdout), "line", { signal: AbortSignal.timeout(30_000) });
    return JSON.parse(line).url;
  };

  /**
   * Opens the page for a test, which fails on any script error, policy breach or foreign request.
   * @param {import("node:test").TestContext} test
   * @param {string} url
   * @param {Record<string, string>} query
   * @param {BrowserContextOptions & {expected?: RegExp}} options with the failed requests that are no fault
   */
  async open(test, url, query = {}, { expected = /status of 400/, ...options } = {}) {
    const browser = await this.#browser;
    const page = await browser.newPage({ viewport: { width: 1200, height: 800 }, reducedMotion: "reduce", ...options });
    /** @type {string[]} */
    const faults = [];
    page.on("pageerror", (error) => faults.push(String(error)));
    page.on("console", (message) => {
      if (message.type() === "error" && !expected.test(message.text())) faults.push(message.text());
    });
    page.on("request", (request) => request.url().replace("blob:", "").startsWith(url) || faults.push(request.url()));
    test.after(async () => {
      await page.context().close();
      assert.deepEqual(faults, []);
    });
    await page.goto(`${url}?${new URLSearchParams(query)}`);
    return new Explorer(page).settled();
  }

  async close() {
    for (const server of this.#servers) server.kill();
    await (await this.#browser).close();
    rmSync(this.#folder, { recursive: true, force: true });
  }
}

/** The page, as a user handles it. Every action waits until the page has caught up. */
export class Explorer {
  /** @param {Page} page */
  constructor(page) {
    this.page = page;
  }

  async settled() {
    await this.page.waitForFunction(() => document.body.getAttribute("aria-busy") === "false");
    return this;
  }

  /** @param {string} name */
  point(name) {
    return this.page.locator(`[data-name="${name}"]`);
  }

  /** @param {string} selector */
  async box(selector) {
    const box = await this.page.locator(selector).last().boundingBox();
    assert(box, `${selector} is not shown`);
    return box;
  }

  /** @param {string} selector */
  async #centre(selector) {
    const box = await this.box(selector);
    return /** @type {const} */ ([box.x + box.width / 2, box.y + box.height / 2]);
  }

  /** @param {string[]} names */
  async pick(...names) {
    for (const name of names) await this.page.mouse.click(...(await this.#centre(`[data-name="${name}"]`)));
    await this.settled();
  }

  /**
   * @param {string} from a point, or the selector of a man in hand
   * @param {string} to
   */
  async drag(from, to) {
    const { mouse } = this.page;
    await mouse.move(...(await this.#centre(from.startsWith("#") ? from : `[data-name="${from}"]`)));
    await mouse.down();
    await mouse.move(...(await this.#centre(`[data-name="${to}"]`)), { steps: 3 });
    await mouse.up();
    await this.settled();
  }

  /** @param {string} selector */
  async click(selector) {
    await this.page.click(selector);
    await this.settled();
  }

  /**
   * Two clicks, with time between them for the page to change.
   * @param {string} selector
   */
  async doubleClick(selector) {
    const { mouse } = this.page;
    await mouse.move(...(await this.#centre(selector)));
    for (const clickCount of [1, 2]) {
      await mouse.down({ clickCount });
      await mouse.up({ clickCount });
      await this.settled();
    }
  }

  /** @param {string} url */
  async visit(url) {
    await this.page.goto(url);
    await this.settled();
  }

  async reload() {
    await this.page.reload();
    await this.settled();
  }

  /** As on coming back from another window. */
  async refocus() {
    await this.page.evaluate(() => dispatchEvent(new Event("focus")));
    await this.settled();
  }

  /** @param {1 | -1} direction the browser's Forward or Back */
  async travel(direction) {
    await (direction < 0 ? this.page.goBack() : this.page.goForward());
    await this.settled();
  }

  /**
   * Keeps a route's requests waiting until the function that it returns is called.
   * @param {string} route
   */
  async hold(route) {
    let open = () => {};
    const opened = new Promise((resolve) => (open = () => resolve(null)));
    await this.page.route(`**/internal/${route}?*`, (request) => opened.then(() => request.continue()));
    return async () => {
      open();
      await this.settled();
    };
  }

  /** Makes every position need a search that reports once and never ends, and returns their signals. */
  endlessSearches() {
    return this.page.evaluateHandle(() => {
      const [real, signals] = [fetch, /** @type {AbortSignal[]} */ ([])];
      const news = `${JSON.stringify({ news: { proved: 3, total: 24, positions: 1_200_000, seconds: 2 } })}\n`;
      globalThis.fetch = async (address, options) => {
        if (String(address).includes("/view?")) {
          const view = await (await real(address)).json();
          return new Response(`${JSON.stringify({ ...view, value: null, searchable: true })}\n`);
        }
        if (!String(address).includes("/search?") || !options?.signal) return real(address, options);
        signals.push(options.signal);
        return new Response(new ReadableStream({ start: (stream) => stream.enqueue(new TextEncoder().encode(news)) }));
      };
      return signals;
    });
  }

  /** Saves the game, and returns the file's text. */
  async saveRecord() {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.click("#save")]);
    return readFileSync(await download.path(), "utf8");
  }

  /** The moves of the game, without their marks. */
  async moves() {
    return (await this.texts("#record button")).map((move) => move.replaceAll("?", ""));
  }

  address() {
    return Object.fromEntries(new URL(this.page.url()).searchParams);
  }

  /** @param {string[]} keys */
  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
    await this.settled();
  }

  /** @param {string[]} moves */
  async type(...moves) {
    for (const move of moves) {
      await this.page.fill("#typed", move);
      await this.press("Enter");
    }
  }

  /** @type {(selector: string, label: string) => Promise<void>} */
  choose = async (selector, label) => {
    await this.page.selectOption(selector, { label });
    await this.settled();
  };

  /** @param {string} text */
  async paste(text) {
    await this.click("#tab-paste");
    await this.page.fill("#pasted", text);
    await this.click("#paste .primary");
  }

  /** @param {string} selector */
  text(selector) {
    return this.page.innerText(selector);
  }

  /** @param {string} selector */
  texts(selector) {
    return this.page.locator(selector).allTextContents();
  }

  position() {
    return this.page.inputValue("#position");
  }
}
