import { Decimal } from "../../../exchange/mod.ts";
import { sideClosedBy, sideOpenedBy, signed } from "../../../exchange/values/contract.ts";
import { POSITION_SIDES, type PositionSide } from "../../../exchange/values/order.ts";
import type { LogRecord, RecordOf } from "../../records/records.ts";
import { emptyTimeline, levelBefore, shift, type Timeline } from "../timeline.ts";
import { DatedGains, type DatedGainsState, type GainSources } from "../trading/dated_gains.ts";
import type { TradingRules } from "../trading/history.ts";
import type { Trade } from "../trading/lot_watcher.ts";
import type { Lot } from "../trading/lots.ts";
import type { ContractPosition } from "./history.ts";
import { liquidationBehind, shareOf, shareOfFee } from "./income_share.ts";
import type { NetPositions, Split } from "./net_positions.ts";
import {
  type Claim,
  type Income,
  type IncomeShare,
  REMEMBERED_UNCLAIMED,
  type Unclaimed,
  type UnclaimedFill,
} from "./unclaimed.ts";

export interface ContractAccountsState extends DatedGainsState {
  /** The best mark price that each position has had, and since when it is open. */
  readonly best: Map<string, { usd: Decimal; at: number; readonly since: number }>;
  /** Who last had a position on each symbol, and so pays for what comes after it is gone. */
  readonly lastHeld: Map<string, { agent: string; side: PositionSide }>;
  /** By symbol and side: how the owner's share has moved, where there has been one. */
  readonly ownersHeld: Map<string, Timeline>;
  readonly unclaimed: Unclaimed;
}

/** Which agent holds what of the exchange's positions, and what it has gained. A short lot is negative. */
export class ContractAccounts extends DatedGains {
  readonly state: ContractAccountsState;

  constructor(
    sources: GainSources,
    private readonly net: NetPositions,
    private readonly rules: () => TradingRules,
    state?: ContractAccountsState,
  ) {
    super(sources, state);
    this.state = state ??
      {
        ...this.initialState(),
        best: new Map(),
        lastHeld: new Map(),
        ownersHeld: new Map(),
        unclaimed: { fills: [], income: [] },
      };
  }

  positions(): ContractPosition[] {
    return this.lots.positions().map(({ agent, asset, side = "LONG", quantity, cost }) => (
      { agent, asset, side, quantity: quantity.abs(), cost: cost.abs() }
    ));
  }

  lastPrice(symbol: string): Decimal | undefined {
    return this.priceHistory.now(symbol);
  }

  priceAt(symbol: string, time: number): Decimal | undefined {
    return this.priceHistory.at(symbol, time);
  }

  bestPrice(agent: string, asset: string, side: PositionSide): Decimal | undefined {
    return this.state.best.get(keyOf({ agent, asset, side }))?.usd;
  }

  /** The best price, if the market was there at that time or later. */
  bestSince(agent: string, asset: string, side: PositionSide, time: number): Decimal | undefined {
    const best = this.state.best.get(keyOf({ agent, asset, side }));
    return best && best.at >= time ? best.usd : undefined;
  }

  /** The part of the exchange's position that is no agent's. */
  ownersShare(symbol: string, side: PositionSide): Decimal {
    const held = Decimal.sum(this.#lotsIn(symbol, side).map(({ quantity }) => quantity.abs()));
    return this.net.quantity(symbol, side).minus(held);
  }

  /** For any record but a fill. The wallet and the net positions have taken it in already. */
  apply(record: LogRecord, loggedAt: number): void {
    const now = this.present(loggedAt);
    if (record.type === "positions") this.#takeStock(record, now);
    else if (record.type === "opening" || record.type === "reset") this.mark(record.prices, now);
    else if (!this.applyShared(record, now) && !["transfer", "unexplained"].includes(record.type)) {
      return;
    }
    if (record.type === "past_prices") {
      for (const [at, price] of record.prices) this.#noteBest(record.asset, price, at);
    }
    this.revalue(now);
  }

  /** `move` has the wallet and the net positions take it in. Gives what each agent realised. */
  trade(
    fill: RecordOf<"fill"> & Pick<UnclaimedFill, "forcedAt">,
    { closes, opens }: Split,
    loggedAt: number,
    move: () => void,
  ): Map<string, Decimal> {
    const { agent, symbol, side, price, quantity, mark } = fill;
    const now = this.present(loggedAt);
    const at = this.dateOf(fill, now);
    this.price(symbol, mark ?? price, at, now);
    const ownersBefore = this.ownersShare(symbol, sideClosedBy(side));
    // Nobody else's fee is an agent's loss, but that of a forced sale of its position is.
    const payer = agent ??
      (closes.above(ownersBefore) ? this.#lotsIn(symbol, sideClosedBy(side))[0]?.agent : undefined);
    const paidFor = payer === undefined
      ? Decimal.ZERO
      : agent === undefined && this.rules().sharesFees
      ? closes.minus(ownersBefore)
      : quantity;
    const paidOn = opens.isPositive() && agent ? sideOpenedBy(side) : sideClosedBy(side);
    const paid = { ...fill, ...partOf(fill, paidFor) };
    if (payer !== undefined) this.lots.watcher?.traded(payer, paid, at, paidOn);
    const gains = this.#close(fill, closes, at);
    move();
    if (opens.isPositive()) this.#open(agent, fill, opens, at);
    this.#noteOwners(symbol, at);
    if (payer !== undefined) {
      this.lots.charge(this.lots.of(payer, symbol, paidOn), at, paid.feeUsd);
      gains.set(payer, (gains.get(payer) ?? Decimal.ZERO).minus(paid.feeUsd));
      // After a fill that is found late, the agent has held what the log had no reason to price.
      this.priceHistory.noteGap(symbol, at, now);
    }
    if (agent === undefined) {
      const { orderId, usd, feeUsd, forcedAt } = fill;
      const split = { opened: opens, closed: Decimal.min(closes, ownersBefore), ownersBefore };
      const terms = { symbol, orderId, side, price, quantity, mark, feeUsd, usd, at };
      remember(this.state.unclaimed.fills, { ...terms, ...split, payer, paidFor, forcedAt });
    }
    this.revalue(at);
    return gains;
  }

  /** The agent whose position was last closed by a fill that was not its own. */
  closedOutOf(symbol: string): string | undefined {
    return this.state.unclaimed.fills.findLast((one) => one.symbol === symbol && one.payer)?.payer;
  }

  /**
   * Moves what those orders' fills did from the owner's share to their agents. Any other fill, such
   * as a liquidation, then takes from the agents what the owner turns out not to have had.
   */
  takeBack(agentOf: (fill: UnclaimedFill) => string | undefined, loggedAt: number): Claim[] {
    const [now, { unclaimed }] = [this.present(loggedAt), this.state];
    const moved = new Map<string, { agent: string; quantity: Decimal }>();
    const move = (agent: string, symbol: string, side: PositionSide, by: Decimal) => {
      const before = moved.get(`${symbol} ${side}`)?.quantity ?? Decimal.ZERO;
      moved.set(`${symbol} ${side}`, { agent, quantity: before.plus(by) });
    };
    const claims: Claim[] = [];
    unclaimed.fills = unclaimed.fills.flatMap((fill) => {
      const { symbol, price, opened, closed, feeUsd, at } = fill;
      const [own, side] = [agentOf(fill), sideClosedBy(fill.side)];
      const earlier = moved.get(`${symbol} ${side}`);
      const ownersBefore = fill.ownersBefore.minus(earlier?.quantity ?? Decimal.ZERO);
      const agent = own ?? earlier?.agent;
      const due = own ? closed : closed.minus(ownersBefore);
      if (agent === undefined || !(own || due.isPositive())) return [{ ...fill, ownersBefore }];
      const lot = this.lots.of(agent, symbol, opened.isPositive() ? sideOpenedBy(fill.side) : side);
      const taken = Decimal.min(due, this.lots.of(agent, symbol, side).quantity.abs());
      const unpaid = own || !this.rules().sharesFees ? fill.quantity.minus(fill.paidFor) : taken;
      const paid = {
        ...fill,
        ...partOf(fill, unpaid),
        base: symbol,
        isRest: fill.payer !== undefined,
      };
      if (unpaid.isPositive()) this.lots.watcher?.traded(agent, paid, at, lot.side);
      const gain = this.#sell(this.lots.of(agent, symbol, side), taken, price, at);
      move(agent, symbol, side, taken.negated());
      if (own && opened.isPositive()) {
        this.#open(agent, fill, opened, at);
        move(agent, symbol, sideOpenedBy(fill.side), opened);
      }
      this.#noteOwners(symbol, at);
      this.lots.charge(lot, at, paid.feeUsd);
      this.priceHistory.noteGap(symbol, at, now);
      if (own) claims.push({ agent, fill, gain: gain.minus(feeUsd) });
      return [];
    });
    this.revalue(Math.min(now, ...claims.map(({ fill }) => fill.at)));
    return claims;
  }

  noteLoss(
    agent: string,
    { symbol, side, at }: Pick<UnclaimedFill, "symbol" | "side" | "at">,
  ): void {
    shift(this.lots.of(agent, symbol, sideClosedBy(side)).losses, at, Decimal.ONE);
  }

  /** Books an agent's part of it. The wallet has it already. */
  earn(income: Income, loggedAt: number): void {
    const { kind, symbol, amount } = income;
    const at = Math.min(income.at, this.present(loggedAt));
    if (this.rules().sharesIncome) {
      if (symbol !== "") remember(this.state.unclaimed.income, income);
      this.reshare(income, loggedAt);
    } else {
      const holder = this.#lotsEverIn(symbol).find(({ held }) =>
        levelBefore(held, at)?.isZero() === false
      ) ??
        this.state.lastHeld.get(symbol);
      if (holder === undefined && symbol !== "") remember(this.state.unclaimed.income, income);
      if (holder !== undefined && (kind === "funding" || amount.isNegative())) {
        this.#bookShare(income, { agent: holder.agent, side: holder.side, amount }, at);
      }
    }
    this.revalue(at);
  }

  /** Books it anew, by what is now known of who held the symbol then. Says whether that has changed. */
  reshare(income: Income, loggedAt: number): boolean {
    const { symbol, booked } = income;
    const at = Math.min(income.at, this.present(loggedAt));
    const owners = POSITION_SIDES.flatMap((side) => {
      const held = this.state.ownersHeld.get(`${symbol} ${side}`);
      return held ? [{ side, held }] : [];
    });
    const liquidation = liquidationBehind(income, this.state.unclaimed.fills);
    const due = liquidation.length > 0
      ? shareOfFee(income, liquidation)
      : shareOf({ ...income, at }, [...this.#lotsEverIn(symbol), ...owners]);
    if (due?.agent === booked?.agent && (!due || booked?.amount.equals(due.amount))) return false;
    this.#bookShare(income, due, at);
    this.revalue(at);
    return true;
  }

  protected dollarsAt(time: number): [string, Decimal][] {
    // The balance is in dollars already.
    return [["USD", this.balance.minus(this.lots.total("realised", {}, time))]];
  }

  protected equity(): Decimal {
    const onPaper = this.net.all().map(({ symbol, side, quantity, cost }) =>
      signed((this.priceHistory.now(symbol)?.times(quantity) ?? cost).minus(cost), side)
    );
    return this.balance.plus(Decimal.sum(onPaper));
  }

  protected override price(asset: string, price: Decimal, at: number, now = at): void {
    super.price(asset, price, at, now);
    if (price.isPositive()) this.#noteBest(asset, price, at);
  }

  protected isHeld(asset: string): boolean {
    return this.lots.positions().some((lot) => lot.asset === asset);
  }

  /** It takes from the trader's own lot, then from the owner's share, then from other agents. */
  #close(fill: RecordOf<"fill">, quantity: Decimal, at: number): Map<string, Decimal> {
    const { agent, symbol, price } = fill;
    const side = sideClosedBy(fill.side);
    const [lots, gains] = [this.#lotsIn(symbol, side), new Map<string, Decimal>()];
    const owners = this.ownersShare(symbol, side);
    let left = quantity;
    const take = (lot: Lot): void => {
      const taken = Decimal.min(left, lot.quantity.abs());
      left = left.minus(taken);
      if (taken.isPositive()) gains.set(lot.agent, this.#sell(lot, taken, price, at));
    };
    lots.filter((lot) => lot.agent === agent).forEach(take);
    left = left.minus(Decimal.min(left, owners));
    lots.filter((lot) => lot.agent !== agent).forEach(take);
    return gains;
  }

  #sell(lot: Lot, quantity: Decimal, price: Decimal, at: number): Decimal {
    const amount = signed(quantity, lot.side);
    const gain = this.lots.sell(lot, at, amount, amount.times(price));
    if (lot.quantity.isZero()) this.state.best.delete(keyOf(lot));
    return gain;
  }

  #open(
    agent: string | undefined,
    fill: Pick<UnclaimedFill, "symbol" | "side" | "price" | "mark">,
    quantity: Decimal,
    at: number,
  ): void {
    const { symbol, price, mark } = fill;
    const side = sideOpenedBy(fill.side);
    if (agent === undefined) return void this.state.lastHeld.delete(symbol);
    const [lot, amount] = [this.lots.of(agent, symbol, side), signed(quantity, side)];
    this.lots.add(lot, at, amount, amount.times(price));
    this.state.best.getOrInsert(keyOf(lot), { usd: mark ?? price, at, since: at });
    this.state.lastHeld.set(symbol, { agent, side });
  }

  /** What the exchange no longer has counts as closed at the last price. */
  #takeStock({ prices }: RecordOf<"positions">, at: number): void {
    this.mark(prices, at);
    for (const lot of this.lots.positions()) {
      const missing = this.ownersShare(lot.asset, lot.side ?? "LONG").negated();
      const price = this.priceHistory.now(lot.asset) ?? lot.cost.dividedBy(lot.quantity);
      if (missing.isPositive()) {
        this.#sell(lot, Decimal.min(missing, lot.quantity.abs()), price, at);
      }
    }
    const before = [...this.state.ownersHeld.keys()].map((key) => key.slice(0, key.indexOf(" ")));
    for (const symbol of [...before, ...this.net.all().map(({ symbol }) => symbol)]) {
      this.#noteOwners(symbol, at);
    }
  }

  #noteOwners(symbol: string, at: number): void {
    for (const side of POSITION_SIDES) {
      const [key, { ownersHeld }] = [`${symbol} ${side}`, this.state];
      const change = this.ownersShare(symbol, side).minus(
        ownersHeld.get(key)?.values.at(-1) ?? Decimal.ZERO,
      );
      if (!change.isZero()) shift(ownersHeld.getOrInsertComputed(key, emptyTimeline), at, change);
    }
  }

  /** It takes the place of what was booked before. */
  #bookShare(income: Income, share: IncomeShare | undefined, at: number): void {
    const { kind, symbol, booked } = income;
    const charge = ({ agent, side }: IncomeShare, usd: Decimal): void =>
      this.lots.charge(this.lots.of(agent, symbol, side), at, usd, kind);
    if (booked) charge(booked, booked.amount);
    if (share) charge(share, share.amount.negated());
    income.booked = share;
  }

  #noteBest(symbol: string, price: Decimal, at: number): void {
    for (const side of POSITION_SIDES) {
      for (const lot of this.#lotsIn(symbol, side)) {
        const best = this.state.best.get(keyOf(lot));
        if (best && at >= best.since && signed(price.minus(best.usd), side).isPositive()) {
          Object.assign(best, { usd: price, at });
        }
      }
    }
  }

  #lotsEverIn(symbol: string): Lot[] {
    return [...this.lots.state.values()].filter(({ asset }) => asset === symbol);
  }

  #lotsIn(symbol: string, side: PositionSide): Lot[] {
    return this.lots.positions().filter((lot) => lot.asset === symbol && lot.side === side);
  }
}

/** The value and the fee of that much of a fill. */
function partOf(
  { quantity, usd, feeUsd }: Pick<UnclaimedFill, "quantity" | "usd" | "feeUsd">,
  part: Decimal,
): Pick<Trade, "usd" | "feeUsd"> {
  if (part.equals(quantity)) return { usd, feeUsd };
  return { usd: usd.share(part, quantity), feeUsd: feeUsd.share(part, quantity) };
}

function remember<Item>(list: Item[], item: Item): void {
  if (list.push(item) > REMEMBERED_UNCLAIMED) list.shift();
}

function keyOf({ agent, asset, side }: Pick<Lot, "agent" | "asset" | "side">): string {
  return `${agent} ${asset} ${side}`;
}
