import type { Algo, Order } from "../../../../exchange/sim/futures/mod.ts";
import type { Position } from "../../protection/oracle/ledger.ts";
import { CRUMB, type Venue } from "../../protection/oracle/oracle.ts";
import { amount, coinOf, symbolOf } from "../contracts.ts";
import type { Stage } from "../stage.ts";
import { isImmediate, isOurs, leftOf, type Placed, wayOf } from "./orders.ts";

/** A stop is not moved for less than this share of its price, and a tick. */
const ROUNDING = 0.00015;

interface Cause {
  readonly coin?: string;
  readonly funding?: true;
}

/** Every position has its stop, and so is liquidated only by a move that passes both prices. */
export class Stops implements Venue {
  /** The mark price comes once a second. */
  readonly promptMs = 1_400;
  readonly #entryPrices = new Map<Position, number>();
  /** Since when each position, or an entry that rests for it, has lacked a stop. */
  readonly #bareSince = new Map<Position, number>();
  /** What the exchange is acting on, and the stops that stood before. */
  #present?: Cause & {
    stops: Algo[];
    held: Position[];
    bareSince: Map<Position, number>;
    judged?: true;
  };
  #fundedAt = -Infinity;

  constructor(private readonly stage: Stage) {}

  readonly now = () => this.stage.core.now();
  readonly isDust = () => false;
  readonly overOffered = () => 0;

  underStops(position: Position): number {
    return total(this.#stopsOf(position));
  }

  underFixedStops(position: Position): number {
    return total(this.#stopsOf(position).filter(({ type }) => type === "STOP_MARKET"));
  }

  during(cause: Cause, act: () => void): void {
    if (cause.funding) this.#fundedAt = this.now();
    const stops = this.stage.core.openAlgos().map((stop) => ({ ...stop }));
    const held = this.stage.ledger.positions.filter(({ quantity }) => quantity > CRUMB);
    this.#present = { ...cause, stops, held, bareSince: new Map(this.#bareSince) };
    act();
    this.#present = undefined;
  }

  /** An entry that can rest leaves behind its stop, which therefore has a durable record too. */
  arrives(entry: Placed): void {
    const { machine, oracle, protection, run } = this.stage;
    if (protection.stop === undefined || isImmediate(entry)) return;
    const { seq } = oracle.orders.requestOf(entry)!;
    if (machine.durableRecord(`"guards":${seq},`)) return;
    run.fail(`a stop under every position: ${seq} left before its stop`);
  }

  /** Once the ledger has it. */
  traded(position: Position, coins: number, price: number): void {
    if (coins < 0) return;
    const before = (this.#entryPrices.get(position) ?? 0) * (position.quantity - coins);
    this.#entryPrices.set(position, (before + coins * price) / position.quantity);
  }

  review(): void {
    const { core, ledger, oracle, protection } = this.stage;
    if (protection.stop === undefined || oracle.isMeddledWith) return;
    for (const entry of core.openOrders()) {
      const agent = oracle.orders.requestOf(entry)?.agent;
      if (agent && !entry.reduces) ledger.position(agent, coinOf(entry.symbol), wayOf(entry.side));
    }
    for (const position of ledger.positions) {
      // The stop of an entry that never arrived is at that entry's level, and is no other's.
      const stops = this.#stopsOf(position).filter((one) => !oracle.orders.guardsNothing(one));
      const bare = position.quantity + total(this.#entriesOf(position)) - total(stops);
      if (bare > CRUMB) this.#bareSince.getOrInsert(position, this.now());
      else this.#bareSince.delete(position);
    }
  }

  /** Under cross margin all positions go at once, so the first of them is judged for all. */
  liquidated(order: Order): void {
    const { ledger, oracle, promises, protection, run, terms } = this.stage;
    if (protection.stop === undefined || oracle.isMeddledWith || this.#present?.judged) return;
    const { coin, stops = [], held = [], bareSince = this.#bareSince } = this.#present ?? {};
    if (this.#present && !terms.isolated) this.#present.judged = true;
    const pool = ledger.positions.filter((one) =>
      one.quantity > CRUMB &&
      (!terms.isolated || symbolOf(one.coin) === order.symbol && one.way === wayOf(order.side, -1))
    );
    if (pool.length === 0) return;
    // Under cross margin the move may have closed the very position whose loss empties the wallet.
    const passed = (terms.isolated ? pool : [...pool, ...held]).some((one) =>
      one.coin === coin &&
      this.#stopsOf(one, stops).some((stop) =>
        one.way * (amount(stop.triggerPrice) - ledger.prices.now(coin)) >= 0
      )
    );
    const lagMs = this.stage.core.conditions.historyLagMs * 2;
    // It has no stop, and bonded allows only for what it has lost already.
    const isOwnersLoss = !terms.isolated &&
      oracle.shares.positions.some((own) =>
        own.coin === coin && !pool.some((one) => one.coin === coin && one.way === own.way)
      );
    const why = passed
      ? "a move past both prices"
      : pool.some((one) => (bareSince.get(one) ?? -Infinity) >= promises.unactedSince)
      ? "a move before bonded could place the stop"
      : this.#fundedAt >= promises.unactedSince - lagMs
      ? "funding, before bonded could move the stop"
      : oracle.shares.tradedAt(order.symbol) >= promises.unactedSince - lagMs
      ? "the owner's trade, before bonded could move the stop"
      : isOwnersLoss
      ? "a position of the owner's on the same wallet"
      : undefined;
    if (why) run.count(`liquidations under stop loss, by ${why}`);
    else run.fail(`no liquidation before the stop: ${order.symbol} at ${order.price}`);
  }

  /** What is wrong with the orders on a position, once bonded has had time. */
  misplaced(): string | undefined {
    const { core, ledger, oracle, protection: { stop } } = this.stage;
    for (const position of ledger.positions) {
      const { agent, coin, way, quantity } = position;
      const ordered = total(this.#entriesOf(position));
      const name = `${agent}'s ${way > 0 ? "long" : "short"} in ${coin}`;
      const open = [...core.openOrders(), ...core.openAlgos()].filter((one) =>
        one.symbol === symbolOf(coin) && oracle.orders.requestOf(one)?.agent === agent &&
        wayOf(one.side, one.reduces ? -1 : 1) === way
      );
      if (quantity < CRUMB && open.length > 0 && open.every(({ reduces }) => reduces)) {
        return `no exit outlives its position: ${name} is gone`;
      }
      if (stop === undefined) continue;
      const stops = this.#stopsOf(position);
      if (total(stops) < quantity + ordered - CRUMB) {
        return `a stop under every position: ${name} lacks one`;
      }
      if (quantity < CRUMB) continue;
      const level = stop.trailing
        ? ledger.prices.now(coin) * (1 - way * 1.1 * stop.distance)
        : this.#entryPrices.get(position)! * (1 - way * (stop.distance + ROUNDING));
      const tight = stops.filter(({ triggerPrice }) => way * (amount(triggerPrice) - level) >= 0);
      if (total(tight) < quantity - CRUMB) {
        return `a stop under every position: ${name} has none at ${level}`;
      }
    }
  }

  #stopsOf({ coin, way }: Position, among = this.stage.core.openAlgos()): Algo[] {
    return among.filter((stop) =>
      stop.symbol === symbolOf(coin) && isOurs(stop) && stop.reduces &&
      wayOf(stop.side, -1) === way &&
      stop.type.endsWith("STOP_MARKET")
    );
  }

  /** Only those that rest. In one-way mode a part of one may first close the other side. */
  #entriesOf({ agent, coin, way }: Position): Order[] {
    const { core, oracle } = this.stage;
    return core.openOrders(symbolOf(coin)).filter((one) =>
      !one.reduces && wayOf(one.side) === way && oracle.orders.requestOf(one)?.agent === agent
    );
  }
}

function total(orders: readonly (Order | Algo)[]): number {
  return orders.reduce((sum, one) => sum + leftOf(one), 0);
}
