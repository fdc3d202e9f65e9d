import type { SimOrder, SimTrade } from "../../../../exchange/sim/mod.ts";
import type { LogRecord } from "../../../../recon/mod.ts";
import { BaseOracle, type Served } from "../../stage.ts";
import type { Position } from "../oracle/ledger.ts";
import { CRUMB, type Venue } from "../oracle/oracle.ts";
import { amount, BNB_USD, coinOf, COINS, MIN_NOTIONAL, symbolOf } from "./listings.ts";
import type { Stage } from "./stage.ts";

/** bonded leaves a stop that has fired this long to fill, and looks twice a second. */
const STOP_GRACE_MS = 3_000;
/** How old the price may be by which an order is judged. */
const PRICE_AGE_MS = 2_200;
/** An order that never arrived holds its coins this long, and longer if the stream was not up. */
const DOUBT_MS = { watched: 15_000, unwatched: 75_000, lookups: 8_000 };
const STREAM_BACK_MS = 15_000;
/** A stop is not moved for less than this share of its price. */
const ROUNDING = 0.0001;
const ALARMS = ["finding", "unexplained", "halt"];

interface UnseenSale {
  readonly id: string;
  readonly at: number;
  readonly position: Position;
  /** Its coins, until their fall has been counted as a jump. */
  uncounted: number;
  doubted?: true;
}

/** Watches the account at the exchange. From bonded it takes only whose each order is. */
export class Account extends BaseOracle<Served> implements Venue {
  readonly bypasses = 0;
  readonly #agents = new Map<string, string>();
  /** The highest price that each market entry may pay. */
  readonly #ceilings = new Map<string, number>();
  /** By agent and coin: the fees that an OPO took from free coins, and left in its stop. */
  readonly #feesOffered = new Map<Position, number>();
  /** The sales that bonded has authorised and the exchange has not seen, by their place in the log. */
  readonly #unseenSales = new Map<number, UnseenSale>();
  /** An average cost depends on the order of fills, which bonded may hear of in another. */
  readonly #lastHeard = new Map<Position, number>();
  readonly #reordered = new Set<Position>();
  readonly #lowestPaid = new Map<Position, number>();
  #streamLostAt = -Infinity;

  constructor(private readonly stage: Stage) {
    super();
    stage.core.subscribe((event) => {
      if (event.kind !== "order") return;
      const { order, execution: { type, trade } } = event;
      for (const [seq, { id }] of this.#unseenSales) {
        if (id === order.placedAs) this.#unseenSales.delete(seq);
      }
      if (trade) this.#traded(trade);
      else if (type === "NEW" && order.side === "BUY") stage.promises.entered();
      else if (type === "NEW" && order.type === "STOP_LOSS_LIMIT" && order.workingTime) {
        stage.promises.heldUp(STOP_GRACE_MS);
      }
    });
  }

  readonly now = () => this.stage.core.now();

  logged(record: LogRecord): void {
    const { ledger, protection: { slippage }, run } = this.stage;
    if (record.type === "closing") run.count("closings");
    if (record.type === "own_order") run.count(`orders of bonded's own: ${record.purpose}`);
    if (record.type === "fill") this.#heardOf(ledger.position(record.agent!, record.base), record);
    if (record.type === "unknown") this.#doubt(record.authorisation);
    if (record.type === "absent") this.#unseenSales.delete(record.authorisation);
    if (record.type !== "decision" && record.type !== "own_order") return;
    const [leg] = record.authorisation?.legs ?? [];
    if (leg?.terms.side === "SELL") {
      this.#unseenSales.set(record.seq, {
        ...{ id: leg.clientOrderId, at: this.now(), uncounted: amount(leg.terms.quantity ?? 0) },
        position: ledger.position(record.agent, coinOf(leg.terms.symbol)),
      });
    }
    for (const { clientOrderId } of record.authorisation?.legs ?? []) {
      this.#agents.set(clientOrderId, record.agent);
      if (!slippage || record.type !== "decision") continue;
      const { symbol, side, type } = record.intent;
      if (side !== "BUY" || type !== "MARKET") continue;
      const seen = ledger.prices.bestSince(coinOf(symbol), this.now() - PRICE_AGE_MS);
      this.#ceilings.set(clientOrderId, seen * (1 + slippage));
    }
  }

  streamLost(): void {
    this.#streamLostAt = this.now();
    for (const [seq, { doubted }] of this.#unseenSales) if (doubted) this.#doubt(seq);
  }

  underStops(position: Position): number {
    return total(this.#offers(position).filter(isWaitingStop));
  }

  underFixedStops(position: Position): number {
    const stops = this.#offers(position).filter(isWaitingStop);
    return total(stops.filter(({ request }) => !request.trailingDelta));
  }

  isDust(coin: string, quantity: number): boolean {
    const { ledger, protection: { stop }, core } = this.stage;
    const room = core.market(symbolOf(coin)).rules.marketStopsAllowed ? 1 : 0.9;
    const lowest = ledger.prices.now(coin) * (1 - (stop?.distance ?? 0)) * room;
    return (quantity - 10 ** -COINS[coin].lotPlaces) * lowest < MIN_NOTIONAL;
  }

  overOffered(position: Position): number {
    return this.#feesOffered.get(position) ?? 0;
  }

  safetyBreaches(): string[] {
    const { machine, run } = this.stage;
    // A cancel waits for no disk, so a power cut can lose its record.
    const alarms = run.tally.has("crashes") ? ALARMS : [...ALARMS, "outside_cancel"];
    return machine.records()
      .filter(({ type, halts }) => halts || alarms.includes(type))
      .map(({ type, seq }) => `no false burn or halt: ${type} in record ${seq}`);
  }

  outstanding({ book, gateway }: Served): string[] {
    const { core: { wallet }, ledger } = this.stage;
    if (gateway.session.warming) return ["recovery: the server is still starting"];
    if (book.trading.protection.closings.length > 0) return ["recovery: a closing has not ended"];
    return [
      ...[...wallet.balances.keys()]
        .filter((asset) => !book.balances.total(asset).equals(wallet.total(asset)))
        .map((asset) => `book equal to account: ${book.balances.total(asset)} ${asset}`),
      ...ledger.positions.flatMap((position) => this.#misplaced(position) ?? []),
    ];
  }

  #heardOf(position: Position, { tradeId }: { tradeId: string }): void {
    if (Number(tradeId) < (this.#lastHeard.get(position) ?? 0)) this.#reordered.add(position);
    this.#lastHeard.set(position, Number(tradeId));
  }

  /** To sell before it is sure that a lost sale is dead would be to risk the owner's coins. */
  #doubt(seq: number): void {
    const sale = this.#unseenSales.get(seq);
    if (sale === undefined) return;
    sale.doubted = true;
    const watched = this.#streamLostAt < sale.at - STREAM_BACK_MS;
    const leftMs = sale.at + DOUBT_MS[watched ? "watched" : "unwatched"] - this.now();
    this.stage.promises.heldUp(Math.max(leftMs, 0) + DOUBT_MS.lookups);
  }

  /** What is wrong with the orders on a position, once bonded has had time. */
  #misplaced(position: Position): string | undefined {
    const { core, ledger, protection: { stop } } = this.stage;
    const { agent, coin, quantity, cost } = position;
    const offers = this.#offers(position);
    const offered = total([...new Map(offers.map((order) => [order.hold, order])).values()]);
    if (offered > Math.max(quantity, 0) + CRUMB) {
      return `the owner's coins stay: ${agent} has ${quantity} ${coin}, and offers ${offered}`;
    }
    if (stop === undefined) return undefined;
    const last = ledger.prices.now(coin);
    const paid = this.#reordered.has(position) ? this.#lowestPaid.get(position)! : cost / quantity;
    const level = stop.trailing
      ? last * (1 - 1.1 * stop.distance)
      : paid * (1 - stop.distance) * (1 - ROUNDING);
    const tight = offers.filter((order) =>
      isWaitingStop(order) && triggerOf(order) >= level - 0.01
    );
    const atTheMarket = offers.filter((order) =>
      order.type.includes("LIMIT") && order.workingTime !== undefined &&
      amount(order.price) <= last * 1.0005
    );
    const filling = [...core.open].filter((order) =>
      order.side === "BUY" && order.list && this.#positionOf(order) === position
    ).reduce((sum, { executed }) => sum + amount(executed), 0);
    const bare = quantity - total(tight) - total(atTheMarket) - filling;
    if (this.isDust(coin, bare)) return undefined;
    return `a stop under every position: ${bare} ${coin} of ${agent} has none at ${level}`;
  }

  #traded({ order, quantity, quote, price, commission, commissionAsset }: SimTrade): void {
    const { core, promises, run, server } = this.stage;
    const position = this.#positionOf(order);
    const { agent, coin } = position;
    const feeIn = (asset: string) => commissionAsset === asset ? amount(commission) : 0;
    const sign = order.side === "BUY" ? 1 : -1;
    run.note(`  ${agent} trades: ${order.side} ${quantity} ${coin} at ${price}`);
    run.count(server ? "fills" : "fills in a gap");
    if (order.status === "PARTIALLY_FILLED") run.count("partial fills");
    if (order.side === "SELL" && order.type.startsWith("STOP") && order.status === "FILLED") {
      run.count(server ? "stops that sold" : "stops that sold in a gap");
    }
    if (order.side === "BUY") {
      const lost = this.#unseenSales.values().find((one) =>
        one.doubted && one.position === position
      );
      if (lost && this.stage.protection.stop) {
        promises.averagedDown({ ...position, quantity: lost.uncounted }, amount(price));
        lost.uncounted = 0;
      }
      const lowest = this.#lowestPaid.get(position) ?? Infinity;
      this.#lowestPaid.set(position, Math.min(lowest, amount(price)));
    }
    if (order.side === "BUY" && order.list?.proceeds && core.quirks.opoFeeFromFreeBalance) {
      this.#feesOffered.set(position, this.overOffered(position) + feeIn(coin));
    }
    promises.traded({
      ...{ agent, coin, price: amount(price) },
      coins: sign * amount(quantity) - feeIn(coin),
      dollars: -sign * amount(quote) - feeIn("USDT") - feeIn("BNB") * BNB_USD,
    });
    if (amount(price) > (this.#ceilings.get(order.placedAs) ?? Infinity) + CRUMB) {
      run.fail(`slippage within the limit: ${agent} paid ${price} for ${coin}`);
    }
    this.#checkOwnersCoins(coin);
  }

  /** By the exchange's own balance, so that it holds even if an order is put down to the wrong agent. */
  #checkOwnersCoins(coin: string): void {
    const { core, ledger, run } = this.stage;
    const missing = COINS[coin].owned - amount(core.wallet.total(coin));
    const fees = ledger.sum((one) => one.coin === coin ? this.overOffered(one) : 0);
    if (missing > fees + CRUMB) run.fail(`the owner's coins stay: ${missing} ${coin} are gone`);
  }

  #positionOf({ placedAs, symbol }: SimOrder): Position {
    return this.stage.ledger.position(this.#agents.get(placedAs)!, coinOf(symbol));
  }

  #offers(position: Position): SimOrder[] {
    return [...this.stage.core.open].filter((order) =>
      order.side === "SELL" && order.status !== "PENDING_NEW" &&
      this.#positionOf(order) === position
    );
  }
}

function total(orders: readonly SimOrder[]): number {
  return orders.reduce((sum, { quantity, executed }) => sum + amount(quantity.minus(executed)), 0);
}

function isWaitingStop({ type, workingTime }: SimOrder): boolean {
  return type.startsWith("STOP_LOSS") && workingTime === undefined;
}

function triggerOf({ stopPrice, trailedFrom, request: { trailingDelta } }: SimOrder): number {
  return trailingDelta && trailedFrom
    ? amount(trailedFrom) * (1 - trailingDelta / 10_000)
    : amount(stopPrice);
}
