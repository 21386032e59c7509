import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { describe, test } from "node:test";
import { DRAWN, FOUR, MATE_IN_ONE, PLACING, harness, mlyn, probe, startHost } from "./fixture.js";

const { open, MlynError } = mlyn;
const ends = harness.path("ends");

describe("the package", () => {
  const positions = [
    MATE_IN_ONE,
    DRAWN,
    PLACING,
    "a1,d1,g1 b2,c3,d3,f4 w 0 0 x",
    "a7,g7,d6,a1 g1,c3,e4 w d6-d7",
    "a1,d1 b2,c3,d3 w 0 0",
    "********/**@**@**/***OOO** w p r 3 1 2 2 1 0 -1 -1 -1 -1 0 0 3 ids:nodes",
  ];

  test("probe gives the object of probe --json, from a folder and from a server, side by side", async (t) => {
    const expected = positions.map((position) => probe("ends", position));
    assert.deepEqual(new Set(expected.map(({ source }) => source)), new Set(["table", "search", "rules"]));
    for (const place of [ends, `${(await startHost(t)).url}db`]) {
      const tablebase = await open(place, FOUR);
      const answers = await Promise.all(positions.map((position) => tablebase.probe(position)));
      assert.equal(JSON.stringify(answers), JSON.stringify(expected));
    }
  });

  test("the manual's example prints what it says", () => {
    const example = /```js\n(.*?)```/s.exec(readFileSync(harness.path("node_modules/mlyn/README.md"), "utf8"))?.[1] ?? "";
    writeFileSync(harness.path("example.mjs"), example);
    symlinkSync(ends, harness.path("db"));
    const printed = execFileSync(process.execPath, ["example.mjs"], { cwd: harness.path(""), encoding: "utf8" });
    assert.deepEqual(printed.trim().split("\n"), [...example.matchAll(/^console.*\/\/ (.*)/gm)].map(([, line]) => line));
  });

  test("the options are those of the command", async () => {
    const rings = await open(ends, { ...FOUR, variant: "twelve", noReturn: true, clock: null, notation: "rings" });
    const position = "E1,E2,A5 R1,R3,A8 w";
    assert.deepEqual(await rings.probe(position, { moves: false }), probe("ends", position, "--notation", "rings", "--no-moves"));

    harness.mlyn("clocked", "generate", "--clock", "6", "--table", "3-3");
    const spoilt = "a1,a4,a7 g1,g4,g7 w 0 0 q4";
    const answer = await (await open(harness.path("clocked"), { clock: 6 })).probe(spoilt);
    assert.deepEqual(answer, JSON.parse(harness.mlyn("clocked", "probe", "--json", "--clock", "6", spoilt)));
    assert.equal(answer.spoilt?.outcome, "win");
  });

  test("the books answer with no tables, as the built-in ones do", async () => {
    for (const variant of /** @type {const} */ (["morabaraba", "eleven", "nine"])) {
      const answer = await (await open(harness.path("none"), { variant })).probe("start");
      assert.deepEqual(answer, JSON.parse(harness.mlyn("none", "probe", "--json", "--variant", variant, "start")));
    }
    await assert.rejects((await open(harness.path("none"), { books: false })).probe("start"), { kind: "missing_table" });
  });

  test("its moves win a won game, by its own rules", async () => {
    const tablebase = await open(ends, FOUR);
    const history = [tablebase.describe("a1,a4,a7 g1,g4,g7 w").position];
    assert.equal((await tablebase.probe(history[0] ?? "")).outcome, "win");
    for (let chosen; (chosen = await tablebase.chooseMove(history.at(-1) ?? "", { history: history.slice(0, -1), seed: 7 })); ) {
      const before = history.at(-1) ?? "";
      const { move, outcome, quiet } = (await tablebase.probe(before)).moves.find(({ move }) => move === chosen?.move) ?? {};
      assert.deepEqual([chosen.move, chosen.outcome, chosen.quiet], [move, outcome, quiet]);
      assert(history.push(tablebase.play(before, chosen.move)) < 60);
    }
    const { turn, ending, outcome, moves } = tablebase.describe(history.at(-1) ?? "");
    assert.deepEqual([turn, ending, outcome, moves], ["black", "too_few_men", "loss", []]);
    assert.deepEqual(tablebase.describe(tablebase.play(MATE_IN_ONE, "g4-g1")).moves.sort(), ["xb2", "xc3", "xd3"]);
  });

  test("a missing table names its command, a guess needs none, and refresh finds it once built", async () => {
    const tablebase = await open(harness.path("later"), FOUR);
    const error = await tablebase.probe(MATE_IN_ONE).catch((error) => error);
    assert(error instanceof MlynError);
    assert.deepEqual([error.kind, error.table], ["missing_table", "3-3-0-0"]);
    assert.equal((await tablebase.chooseMove(MATE_IN_ONE, { guess: true }))?.move.slice(0, 5), "g4-g1");
    harness.mlyn("later", ...(error.command?.split(" ").slice(1) ?? []));
    tablebase.refresh();
    assert.equal((await tablebase.probe(MATE_IN_ONE)).plies, 1);
  });

  test("of several databases, each file comes from the first that has it", async (t) => {
    mkdirSync(harness.path("half/morabaraba"), { recursive: true });
    cpSync(`${ends}/morabaraba/4-4-0-0.wdl`, harness.path("half/morabaraba/4-4-0-0.wdl"));
    const host = await startHost(t);
    assert.deepEqual(await (await open([harness.path("half"), `${host.url}db/`], FOUR)).probe(DRAWN), probe("ends", DRAWN));
    assert(!host.log.some(({ path }) => path.endsWith("4-4-0-0.wdl")));
  });

  test("a search reports, lets other calls in, and ends when it is told to or out of time", async () => {
    const [tablebase, stop] = [await open(ends, { ...FOUR, books: false }), new AbortController()];
    /** @type {Promise<unknown> | undefined} */
    let meanwhile;
    const onProgress = (/** @type {{positions: number}} */ { positions }) => {
      if (positions > 0) meanwhile ??= tablebase.probe(MATE_IN_ONE).then(() => stop.abort());
    };
    await assert.rejects(tablebase.probe("start", { signal: stop.signal, onProgress }), { name: "AbortError" });
    await assert.rejects((await open(ends, { ...FOUR, searchTime: 0 })).probe(PLACING), { kind: "unproved" });
  });

  test("bad input is told why, and spoils nothing", async () => {
    writeFileSync(harness.path("file"), "");
    const tablebase = await open(ends, FOUR);
    const loose = /** @type {any} */ (tablebase);
    /** @type {[() => unknown, RegExp][]} */
    const cases = [
      [() => open(ends, /** @type {any} */ ({ varient: "twelve" })), /varient/],
      [() => open(ends, /** @type {any} */ ({ variant: "chess" })), /not a variant/],
      [() => open(ends, /** @type {any} */ ("twelve")), /must be an object/],
      [() => open(ends, { clock: 121 }), /2 to 120/],
      [() => open(ends, { searchTime: NaN }), /searchTime/],
      [() => open(ends, { memory: -1 }), /memory/],
      [() => open([]), /empty/],
      [() => open(""), /URL or a path/],
      [() => open("http://"), /cannot be opened/],
      [() => open(harness.path("file")), /not a folder/],
      [() => tablebase.probe("a1,a1 b2 w"), /a1 is named twice/],
      [() => tablebase.probe("start&men=9"), /start&men=9/],
      [() => tablebase.probe("a".repeat(1 << 20)), /4096/],
      [() => tablebase.describe("\ud800"), /\ufffd|White/],
      [() => tablebase.play(MATE_IN_ONE, "b2-b4"), /b2/],
      [() => tablebase.chooseMove(DRAWN, { seed: 0.5 }), /seed/],
      [() => loose.probe(), /must be a string/],
      [() => loose.probe(DRAWN, { move: false }), /move is not an option/],
    ];
    for (const [call, message] of cases) await assert.rejects(async () => call(), { kind: "input", message });
    assert.equal((await tablebase.probe(MATE_IN_ONE)).outcome, "win");
  });
});
