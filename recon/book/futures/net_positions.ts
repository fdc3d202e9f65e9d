import { Decimal } from "../../../exchange/mod.ts";
import { onlyReduces, sideClosedBy, sideOpenedBy } from "../../../exchange/values/contract.ts";
import type { PositionSide, Terms } from "../../../exchange/values/order.ts";
import type { RecordOf } from "../../records/records.ts";
import type { TradingRules } from "../trading/history.ts";
import type { NetPosition } from "./history.ts";

interface Kept extends NetPosition {
  /** The fees and funding since the exchange last confirmed its margin, which may not all have touched that. */
  readonly doubt: Decimal;
  /** When it was opened, or taken from the exchange. Earlier funding is not to be added. */
  readonly since: number;
}

export interface NetPositionsState {
  readonly open: Map<string, Kept>;
  /** When they were last taken from the exchange. Earlier fills are in them already. */
  readAt: number;
}

/** How much of a fill closes the position on the other side, and how much opens one on its own. */
export interface Split {
  readonly closes: Decimal;
  readonly opens: Decimal;
}

/** What the exchange should show as the account's positions, going by the log alone. */
export class NetPositions {
  constructor(readonly state: NetPositionsState = { open: new Map(), readAt: 0 }) {}

  all(): Kept[] {
    return [...this.state.open.values()];
  }

  of(symbol: string, side: PositionSide): Kept | undefined {
    return this.state.open.get(`${symbol} ${side}`);
  }

  quantity(symbol: string, side: PositionSide): Decimal {
    return this.of(symbol, side)?.quantity ?? Decimal.ZERO;
  }

  split(terms: Terms, quantity: Decimal): Split {
    const { symbol, side, positionSide } = terms;
    const held = positionSide === sideOpenedBy(side)
      ? Decimal.ZERO
      : this.quantity(symbol, sideClosedBy(side));
    const closes = Decimal.min(held, quantity);
    return { closes, opens: onlyReduces(terms) ? Decimal.ZERO : quantity.minus(closes) };
  }

  /** `leverage` is absent under cross margin. */
  trade(
    fill: RecordOf<"fill">,
    { closes, opens }: Split,
    leverage: number | undefined,
    { dividesFlipFees }: TradingRules,
  ): void {
    const { symbol, side, price, fee, feeAsset, quote, at: since } = fill;
    const closed = this.of(symbol, sideClosedBy(side));
    if (closed !== undefined && closes.isPositive()) {
      const left = closed.quantity.minus(closes);
      const rest = (whole: Decimal): Decimal => whole.share(left, closed.quantity);
      this.#set({
        ...{ ...closed, quantity: left, cost: rest(closed.cost), margin: rest(closed.margin) },
        ...dividesFlipFees && closed.flipFee && { flipFee: rest(closed.flipFee) },
      });
    }
    if (!opens.isPositive()) return;
    const { ZERO } = Decimal;
    const before = this.of(symbol, sideOpenedBy(side)) ??
      {
        symbol,
        side: sideOpenedBy(side),
        quantity: ZERO,
        cost: ZERO,
        margin: ZERO,
        doubt: ZERO,
        since,
      };
    const [value, paid] = [price.times(opens), feeAsset === quote ? fee.abs() : ZERO];
    this.#set({
      ...before,
      quantity: before.quantity.plus(opens),
      cost: before.cost.plus(value),
      margin: before.margin.plus(leverage ? value.dividedBy(Decimal.of(leverage)) : ZERO),
      doubt: before.doubt.plus(paid),
      ...closes.isPositive() && { flipFee: paid.share(closes, closes.plus(opens)) },
    });
  }

  /** Funding comes out of an isolated position's margin. Which side's it was, the exchange does not say. */
  fund(symbol: string, amount: Decimal, at: number): void {
    const sides = this.all().filter((one) =>
      one.symbol === symbol && one.margin.isPositive() && one.since <= at
    );
    for (const one of sides) {
      const margin = sides.length === 1 ? one.margin.plus(amount) : one.margin;
      this.#set({ ...one, margin, doubt: one.doubt.plus(amount.abs()) });
    }
  }

  setMargin({ symbol, side, margin }: RecordOf<"margin">): void {
    const position = this.of(symbol, side);
    if (position === undefined) return;
    const { flipFee: _, ...confirmed } = position;
    this.#set({ ...confirmed, margin, doubt: Decimal.ZERO });
  }

  takeStock({ positions, at }: RecordOf<"positions">): void {
    this.state.open.clear();
    this.state.readAt = at;
    for (const { entryPrice, ...position } of positions) {
      const cost = entryPrice.times(position.quantity);
      this.#set({ ...position, cost, doubt: Decimal.ZERO, since: at });
    }
  }

  #set(position: Kept): void {
    const key = `${position.symbol} ${position.side}`;
    if (position.quantity.isPositive()) this.state.open.set(key, position);
    else this.state.open.delete(key);
  }
}
