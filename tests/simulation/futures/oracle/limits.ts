import type { Order } from "../../../../exchange/sim/futures/mod.ts";
import { DAY_MS } from "../../protection/oracle/loss_watch.ts";
import { CRUMB } from "../../protection/oracle/oracle.ts";
import type { Served } from "../../stage.ts";
import { amount, coinOf, COINS, symbolOf } from "../contracts.ts";
import type { Stage } from "../stage.ts";
import { MAX_ORDER_USD } from "../terms.ts";
import { isImmediate, isOurs, leftOf, type Placed, wayOf } from "./orders.ts";

/** How old the price may be by which an order is judged. */
const PRICE_AGE_MS = 2_200;
/** Funding is read from history, within a few seconds of the stream's word. */
const NEWS_AGE_MS = 4_000;
const POLL_MS = 16_000;
const CENT = 0.01;

/** No entry passes a limit, by the exchange's own positions and at the prices kindest to bonded. */
export class Limits {
  #today = 0;
  /** By how much the prices that bonded could rightly have had at midnight differ, in equity. */
  midnightDoubt = 0;
  /** When the day's loss was last seen to be under its limit. */
  #underLimitAt = -Infinity;
  readonly #equities: { until: number; equity: number }[] = [];
  /** Since when the account's stream has been open and silent, so that a loss may be unheard of. */
  deafSince = Infinity;

  constructor(private readonly stage: Stage) {}

  /** To be told before anything changes the ledger's equity. */
  review(): void {
    const { core, ledger, oracle, promises, terms } = this.stage;
    const { openingEquity } = promises;
    const today = core.now() - core.now() % DAY_MS;
    if (today !== this.#today) {
      this.#today = today;
      this.midnightDoubt = ledger.sum(({ coin, quantity }) =>
        quantity * this.#lateness(coin, today)
      );
    }
    promises.ownerGained(oracle.shares.gain);
    const lost = openingEquity - ledger.equity();
    this.#equities.push({ until: core.now(), equity: ledger.equity() + oracle.shares.gain });
    if (lost < terms.sizeOf("max loss", openingEquity) + this.midnightDoubt + CENT) {
      this.#underLimitAt = core.now();
    }
  }

  allowed({ seq, authorisation: { legs: [{ terms }] } }, { book }: Served): void {
    const { oracle, run } = this.stage;
    const closes = terms.reduceOnly ||
      terms.positionSide === (terms.side === "BUY" ? "SHORT" : "LONG");
    if (closes) return;
    if (book.burn ?? book.halt ?? book.entriesHalt) {
      run.fail(`no limit passed: ${seq} was allowed in a halt`);
    }
    if (oracle.shares.holds(coinOf(terms.symbol))) {
      run.fail(`no limit passed: ${seq} was allowed on ${terms.symbol}, which the owner holds`);
    }
    this.review();
    if (oracle.isMeddledWith || this.#underLimitAt >= this.#unheardSince) return;
    run.fail(`no limit passed: ${seq} was allowed with max loss reached`);
  }

  arrives(entry: Placed): void {
    const { core, ledger, oracle, run, terms } = this.stage;
    const since = oracle.orders.requestOf(entry)!.authorisation.signedAt - PRICE_AGE_MS;
    const [coin, way] = [coinOf(entry.symbol), wayOf(entry.side)];
    const lowest = (coin: string) => ledger.prices.bestSince(coin, since, -1);
    const priceOf = (one: Placed) =>
      Math.min(lowest(coinOf(one.symbol)), amount(one.price) || Infinity);
    const held = (coin: string, way: number) =>
      ledger.sum((one) => one.coin === coin && one.way === way ? one.quantity : 0);
    const closable = (coin: string, way: number) => core.hedgeMode ? 0 : held(coin, -way);
    const entries = [...core.openOrders(), ...core.openAlgos()].filter((one) =>
      isOurs(one) && !one.reduces
    );
    /** What that side is worth once all of its entries have filled. */
    const reach = (coin: string, way: number) => {
      const its = entries.filter((one) => one.symbol === symbolOf(coin) && wayOf(one.side) === way);
      const ordered = its.reduce((sum, one) => sum + leftOf(one) * priceOf(one), 0);
      return Math.max(ordered + (held(coin, way) - closable(coin, way)) * lowest(coin), 0);
    };
    const flips = isImmediate(entry) && closable(coin, way) > CRUMB;
    const exposure = COINS.reduce((sum, coin) => {
      // A flip at the market closes the other side, however large that has grown.
      if (flips && symbolOf(coin) === entry.symbol) return sum + reach(coin, way);
      const [long, short] = [reach(coin, 1), reach(coin, -1)];
      return sum + (core.hedgeMode ? long + short : Math.max(long, short));
    }, 0);
    const opens = leftOf(entry) - closable(coin, way);
    const equity = this.#highestEquity();
    const passed = {
      "max order": opens * priceOf(entry) > MAX_ORDER_USD + CENT,
      "allow sides": opens > CRUMB && way < 0 && !terms.shorts,
      "max exposure": exposure > terms.sizeOf("max exposure", equity) + CENT,
      "max leverage": exposure > terms.leverage * equity + CENT,
    };
    run.count("entries checked against the ledger");
    for (const [limit, was] of Object.entries(passed)) {
      if (was) {
        run.fail(`no limit passed: ${limit}, with ${exposure.toFixed(2)} on ${equity.toFixed(2)}`);
      }
    }
  }

  opened({ symbol }: Order, agent: string): void {
    const { core, ledger, run, terms } = this.stage;
    const { leverage, isIsolated } = core.contract(symbol);
    if (leverage > terms.leverage || isIsolated !== terms.isolated) {
      run.fail(`no limit passed: ${symbol} was entered at ${leverage}x, isolated ${isIsolated}`);
    }
    const other = ledger.positions.find((one) =>
      symbolOf(one.coin) === symbol && one.agent !== agent && one.quantity > CRUMB
    );
    if (other) run.fail(`no limit passed: ${agent} entered ${symbol}, which ${other.agent} holds`);
  }

  /** How far a price in the log may be from the true one. A small move waits for the next minute. */
  #lateness(coin: string, at: number): number {
    const { prices } = this.stage.ledger;
    const range = (ms: number) =>
      prices.bestSince(coin, at - ms) - prices.bestSince(coin, at - ms, -1);
    return range(PRICE_AGE_MS) + Math.min(range(PRICE_AGE_MS + 60_000), prices.now(coin) / 100);
  }

  get #unheardSince(): number {
    const now = this.stage.core.now();
    return Math.max(Math.min(now, this.deafSince), now - POLL_MS) - NEWS_AGE_MS;
  }

  #highestEquity(): number {
    this.review();
    const recent = this.#equities.filter(({ until }) => until >= this.#unheardSince);
    return Math.max(...recent.map(({ equity }) => equity));
  }
}
