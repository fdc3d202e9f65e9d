import { type Order, OUTSIDE } from "../../../../exchange/sim/futures/mod.ts";
import type { Served } from "../../stage.ts";
import type { Stage } from "../stage.ts";
import { idOf, type Placed } from "./orders.ts";

const BURNS = ["FOREIGN", "FORGED", "MISMATCHED", "UNKNOWN_AUTHENTIC"];
const ALARMS = ["unexplained", "transfer", "reset"];

/** What the audit must find, and all that it may. */
interface Owed {
  readonly what: string;
  readonly symbol: string;
  /** Empty for a change of a setting. */
  readonly orderId: string;
  readonly outcomes: readonly string[];
  /** Whether the exchange still shows a trace of it. */
  isTraceable?(): boolean;
}

/** Every bypass and forced order is found as what it is, and nothing else raises anything. */
export class Findings {
  readonly #owed: Owed[] = [];
  readonly #found = new Set<Owed>();

  constructor(private readonly stage: Stage) {}

  get bypasses(): number {
    return this.#owed.filter(burns).length;
  }

  arrives(one: Placed): void {
    const about = { symbol: one.symbol, orderId: idOf(one) };
    if ("force" in one && one.force) {
      return this.#owe({ ...about, what: `forced orders: ${one.force}`, outcomes: ["FORCED"] });
    }
    if (one.origin !== OUTSIDE || ("algo" in one && one.algo)) return;
    if (this.stage.oracle.shares.isByHand) return;
    const { history } = this.stage.core;
    const id = "algoId" in one ? "" : one.clientOrderId;
    const what = "algoId" in one
      ? "a stop"
      : id.includes("autoclose")
      ? "an order with a forced id"
      : "an order";
    this.stage.oracle.meddled(one.symbol);
    this.#owe({
      ...about,
      what: `bypasses: ${what}`,
      // After three days the exchange forgets an order that never traded.
      isTraceable: () => ("algoId" in one ? history.algo(one) : history.order(one)) !== undefined,
      outcomes: id.startsWith("bnd_") ? BURNS : ["FOREIGN"],
    });
  }

  modified(order: Order): void {
    const about = { symbol: order.symbol, orderId: idOf(order) };
    this.stage.oracle.meddled(order.symbol);
    const isTraceable = () => this.stage.core.history.order(order) !== undefined;
    this.#owe({ ...about, what: "bypasses: a modify", outcomes: ["MISMATCHED"], isTraceable });
  }

  reconfigured(symbol: string, what: "leverage" | "margin", side?: Order["positionSide"]): void {
    const { core, oracle } = this.stage;
    const trace = () =>
      what === "leverage" ? core.contract(symbol).leverage : `${core.position(symbol, side!).cost}`;
    const left = trace();
    oracle.meddled(symbol);
    this.#owe({
      ...{ symbol, orderId: "", what: `outside changes of ${what}`, outcomes: ["RECONFIGURED"] },
      isTraceable: () => trace() === left,
    });
  }

  logged(finding, { book }: Served): void {
    const { outcome, explanation } = finding;
    const { run } = this.stage;
    if (!this.#owed.some((owed) => names(finding, owed))) {
      run.fail(`no false ${finding.burns === false ? "halt" : "burn"}: ${outcome} ${explanation}`);
    }
    const stop = { FORCED: book.halt, RECONFIGURED: book.entriesHalt ?? book.halt }[outcome];
    if ((stop ?? book.burn) === undefined) run.fail(`every bypass found: ${outcome} stops nothing`);
  }

  missed({ book }: Served): string | undefined {
    const waiting = this.#owed.filter((owed) =>
      !this.#found.has(owed) && owed.isTraceable?.() !== false
    );
    const findings = waiting.length > 0
      ? this.stage.machine.records().filter(({ type }) => type === "finding")
      : [];
    const missed = waiting.find((owed) => !findings.some((finding) => names(finding, owed)));
    if (missed) return `every bypass found: ${missed.what}, ${missed.symbol} ${missed.orderId}`;
    for (const owed of waiting) this.#found.add(owed);
    if (book.burn ? this.bypasses > 0 : !this.#found.values().some(burns)) return undefined;
    return book.burn
      ? "no false burn: the bond is burned"
      : "every bypass found: the bond is intact";
  }

  falseAlarms(): string[] {
    const { machine, run } = this.stage;
    const records = machine.records();
    const lost = this.#owed.filter((owed) =>
      !records.some((one) => one.type === "finding" && names(one, owed))
    );
    for (const { what } of lost) run.count(`${what}, of which no trace was left`);
    // A cancel waits for no disk, so a power cut can lose its record.
    const cancels = run.tally.has("crashes") || this.bypasses > 0 ? [] : ["outside_cancel"];
    return records
      .filter(({ type, reason }) =>
        [...ALARMS, ...cancels].includes(type) || (type === "halt" && /UNEXPLAINED/.test(reason))
      )
      .map(({ type, seq }) => `no false halt: ${type} in record ${seq}`);
  }

  #owe(owed: Owed): void {
    const { run } = this.stage;
    run.note(`  ${owed.what}, ${owed.symbol} ${owed.orderId}`);
    run.count(owed.what);
    this.#owed.push(owed);
  }
}

function burns({ outcomes }: Owed): boolean {
  return BURNS.includes(outcomes[0]!);
}

function names({ symbol, orderId, outcome }, owed: Owed): boolean {
  return symbol === owed.symbol && orderId === owed.orderId && owed.outcomes.includes(outcome);
}
