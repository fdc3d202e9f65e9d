import type { Mandate } from "../../dsl/mod.ts";
import { Decimal, DOLLAR_ASSETS } from "../../exchange/mod.ts";
import { signed } from "../../exchange/values/contract.ts";
import type { PositionSide } from "../../exchange/values/order.ts";
import type {
  ContractPosition,
  FuturesHistory,
  NetPosition,
} from "../../recon/book/futures/history.ts";
import { type Holders, isHeldBy, type TradingRules } from "../../recon/book/trading/history.ts";
import { latestRules } from "../../recon/book/venues.ts";
import { type Moment, Portfolio } from "../trading/portfolio.ts";
import { dollarPrice } from "../trading/proposed_order.ts";
import { type Liquidation, liquidationOf, maintenanceMargin, type Stake } from "./liquidation.ts";

/** Positions are long or short, at the mark price, and are no part of the wallet. */
export class FuturesPortfolio extends Portfolio {
  readonly #positions: readonly ContractPosition[];
  readonly #net: readonly NetPosition[];

  /** `closing` is what the order in hand closes before it opens anything. It is no exposure. */
  constructor(
    moment: Moment,
    override readonly history: FuturesHistory,
    rules: TradingRules = latestRules("futures"),
    mandate?: Mandate,
    private readonly closing?: Omit<ContractPosition, "cost">,
  ) {
    super(moment, history, rules, mandate);
    this.#positions = history.positions();
    this.#net = history.netPositions();
  }

  at(moment: Moment): FuturesPortfolio {
    return new FuturesPortfolio(moment, this.history, this.rules, this.mandate);
  }

  markOf(symbol: string): Decimal | undefined {
    return dollarPrice(symbol, this.moment.usd);
  }

  /** The owner's positions count, since they draw on the same wallet. */
  override equity(): Decimal | undefined {
    return this.#net.every(({ symbol }) => this.markOf(symbol)) ? this.leastEquity() : undefined;
  }

  leastEquity(): Decimal {
    const onPaper = this.#net.map((one) => this.#gainOf(one.symbol, one) ?? one.cost.negated());
    return Decimal.max(this.history.balance.plus(Decimal.sum(onPaper)), Decimal.ZERO);
  }

  lacksPrice(holders: Holders): boolean {
    return this.positionsOf(holders).some(({ asset }) => this.markOf(asset) === undefined);
  }

  /** Longs and shorts add up. Neither is credited as a hedge of the other. */
  exposures(holders: Holders): Map<string, Decimal> {
    const bySymbol = new Map<string, Decimal>();
    const add = (symbol: string, usd: Decimal) =>
      bySymbol.set(symbol, usd.plus(bySymbol.get(symbol) ?? Decimal.ZERO));
    for (const { agent, asset, side, quantity, cost } of this.positionsOf(holders)) {
      const { closing } = this;
      const closes = closing?.agent === agent && closing.asset === asset && closing.side === side;
      add(
        asset,
        this.markOf(asset)?.times(closes ? quantity.minus(closing.quantity) : quantity) ?? cost,
      );
    }
    for (const { agent, exit, gets: { asset }, usd } of this.orders) {
      if (!exit && isHeldBy(holders, { agent, asset })) add(asset, usd);
    }
    return bySymbol;
  }

  unrealised(holders: Holders): { gain: Decimal; unpriced: boolean } {
    const gains = this.positionsOf(holders).map((one) => this.#gainOf(one.asset, one));
    return {
      gain: Decimal.sum(gains.filter((gain) => gain !== undefined)),
      unpriced: gains.includes(undefined),
    };
  }

  /** An exit locks nothing, so all of a position can always be closed. */
  reducible(agent: string, asset: string): Decimal {
    return Decimal.sum(
      this.positionsOf({ agent, assets: [asset] }).map(({ quantity }) => quantity),
    );
  }

  available(): Decimal {
    return Decimal.sum(DOLLAR_ASSETS.map((asset) => {
      const free = this.availableIn(asset);
      return this.moment.usd[asset]?.times(free) ?? free;
    }));
  }

  /**
   * Each position's margin, on the greater of its cost and its value, and what it has lost on paper.
   * So an agent that keeps to its budget also keeps to the leverage, against its own equity.
   */
  tiedUpBy(agent: string): Decimal {
    const held = this.positionsOf({ agent }).map((position) => {
      const { asset, side, quantity, cost } = position;
      const { closing } = this;
      const closed = closing?.agent === agent && closing.asset === asset && closing.side === side;
      const value = Decimal.max(this.markOf(asset)?.times(quantity) ?? cost, cost);
      const kept = closed ? value.share(quantity.minus(closing.quantity), quantity) : value;
      return kept.dividedBy(Decimal.of(this.history.setting(asset)?.leverage ?? 1))
        .minus(Decimal.min(this.#gainOf(asset, position) ?? Decimal.ZERO, Decimal.ZERO));
    });
    const entries = this.commitments({ agent }).filter(({ exit }) => !exit);
    return Decimal.sum([...held, ...entries.map(({ gives }) => gives.amount)]);
  }

  /** What of that wallet no position and no open entry ties up. A gain on paper adds nothing. */
  availableIn(asset: string): Decimal {
    const tied = this.#marginedIn(asset).map((position) => {
      const { symbol, quantity, cost, margin } = position;
      const { mode, leverage = 1 } = this.history.setting(symbol) ?? {};
      const gain = this.#gainOf(symbol, position) ?? Decimal.ZERO;
      const value = this.markOf(symbol)?.times(quantity) ?? cost;
      const whole = mode === "isolated"
        ? margin
        : value.dividedBy(Decimal.of(leverage)).minus(Decimal.min(gain, Decimal.ZERO));
      const { closing } = this;
      const freed = closing?.asset === symbol && closing.side === position.side;
      // What the closed part has lost is gone, and does not come free.
      const spare = Decimal.max(whole.plus(Decimal.min(gain, Decimal.ZERO)), Decimal.ZERO);
      return freed ? whole.minus(spare.share(closing.quantity, quantity)) : whole;
    });
    const onOrder = this.allOrders.flatMap(({ gives }) =>
      gives.asset === asset ? [gives.amount] : []
    );
    const free = this.history.holding(asset).total.minus(Decimal.sum([...tied, ...onOrder]));
    return Decimal.max(free, Decimal.ZERO);
  }

  positionsOf(holders: Holders): ContractPosition[] {
    return this.#positions.filter((position) => isHeldBy(holders, position));
  }

  /** Absent where nothing would liquidate it, and while the symbol's brackets are not known. */
  liquidationOf(symbol: string, side: PositionSide): Liquidation | undefined {
    const isolated = this.history.setting(symbol)?.mode === "isolated";
    const stake = this.stakeOf(symbol, side, isolated);
    return liquidationOf(stake, this.history.brackets(symbol) ?? []);
  }

  /** To be shown. Just after a position is found, the log may not yet say which wallet backs it. */
  knownLiquidationOf(symbol: string, side: PositionSide): Liquidation | undefined {
    return this.history.marginAsset(symbol) ? this.liquidationOf(symbol, side) : undefined;
  }

  /** Under cross margin that is both sides, backed by the wallet and by the other positions as they stand. */
  stakeOf(
    symbol: string,
    side: PositionSide,
    isolated: boolean,
    asset = this.history.marginAsset(symbol),
  ): Stake {
    const here = this.#net.filter((one) =>
      one.symbol === symbol && (!isolated || one.side === side)
    );
    const sides = here.map(({ side, quantity, cost }) => ({ side, quantity, cost }));
    if (isolated) return { sides, backing: Decimal.sum(here.map(({ margin }) => margin)) };
    const others = this.#marginedIn(asset).filter((one) => one.symbol !== symbol).map((other) => {
      if (this.history.setting(other.symbol)?.mode === "isolated") return other.margin.negated();
      const value = this.markOf(other.symbol)?.times(other.quantity) ?? other.cost;
      const kept = maintenanceMargin(value, this.history.brackets(other.symbol) ?? []);
      return (this.#gainOf(other.symbol, other) ?? Decimal.ZERO).minus(kept);
    });
    return { sides, backing: this.history.holding(asset ?? "").total.plus(Decimal.sum(others)) };
  }

  /** A symbol whose margin asset is not in the log is taken to draw on every wallet. */
  #marginedIn(asset: string | undefined): NetPosition[] {
    return this.#net.filter(({ symbol }) => (this.history.marginAsset(symbol) ?? asset) === asset);
  }

  #gainOf(
    symbol: string,
    { side, quantity, cost }: Pick<NetPosition, "side" | "quantity" | "cost">,
  ): Decimal | undefined {
    const mark = this.markOf(symbol);
    return mark && signed(mark.times(quantity).minus(cost), side);
  }
}
