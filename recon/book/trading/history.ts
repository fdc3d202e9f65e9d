import type { Clause, ClauseOf, Scope } from "../../../dsl/mod.ts";
import { Decimal, type Intent, type Terms } from "../../../exchange/mod.ts";
import type { MarginSetting } from "../../../exchange/values/contract.ts";
import type { PositionSide } from "../../../exchange/values/order.ts";
import type { Dispatch } from "../../records/trading/verdict.ts";
import type { AuthorityHistory, Ledger, Rules } from "../ledger.ts";
import { Coverage } from "./coverage.ts";
import type { OrderRequest } from "./order_request.ts";
import type { LostOrders } from "./lost_orders.ts";
import { Orders } from "./orders.ts";
import type { ClosingLimit, Protection, Reached } from "./protection.ts";
import type { RestingStop } from "./resting_stop.ts";

/**
 * What the gate may ask about the past. The book answers from the log; a mandate's tests and
 * `diff` answer from stated facts. Times are exchange time, and a window includes its `since`.
 */
export interface History extends AuthorityHistory {
  /** What the account's dollar coins are worth, free or locked. */
  readonly balance: Decimal;

  /**
   * `free` is less what live orders of any origin, unsettled orders and held orders tie up. What
   * bonded's stops hold of the position of `agent` is free to that agent.
   */
  holding(asset: string, agent?: string): { readonly total: Decimal; readonly free: Decimal };
  positions(): readonly Position[];
  positionsIn(asset: string): readonly Position[];
  commitments(): readonly Commitment[];
  total(metric: Metric, scope: Scope, since: number): Decimal;
  /** Orders sent with this `fingerprint`. Absent when the book no longer reaches back that far. */
  repeats(fingerprint: string, scope: Scope, since: number): number | undefined;
  /** The dollar values of the latest entries, 20 at most. */
  recentEntries(scope: Scope): readonly Decimal[];
  /** The account as it stood then, or when it was first seen if that is later. */
  balanceAt(time: number): Decimal;
  equityAt(time: number): Decimal;
  /** What positions in those assets (or in all) stood to gain, or if negative to lose, back then. */
  unrealisedAt(holders: Holders, time: number): Decimal;
  /** The scope's best moment. Absent before the account has been seen. */
  peak(scope: Scope): Peak | undefined;
  /** The assets that a scope's symbols are bought and sold in; absent where it names none. */
  assetsOf(scope: Scope): readonly string[] | undefined;

  // A history that lacks these is one in which nothing of the kind happened.
  readonly gaps?: ReadonlyMap<string, Gap>;
  /** The equity at a window's start, with what has been deposited and withdrawn since. */
  equityBase?(start: number): Decimal | undefined;
  /** The worst that the limit's figure has been in the calendar window that began then. */
  worstLoss?(limit: LossLimit, start: number): WorstLoss | undefined;
  /** The worst that a limit with `else close` has been, if it was reached. */
  reached?(limit: ClosingLimit): Reached | undefined;
  /** The best dollar price that the position has had under a trailing stop. */
  bestPrice?(agent: string, asset: string, side?: PositionSide): Decimal | undefined;
  /** How much more of a dollar coin the agent has brought in than it has spent. */
  dollarsAcquired?(agent: string, asset: string): Decimal;
}

export interface TradingRules extends Rules {
  /** A figure that needs a missing price is unknown. Before, the position counted as nothing. */
  readonly unpricedIsUnknown: boolean;
  /** A stop's limit is measured from its trigger, and a sale above the market is no deviation. */
  readonly deviationIsSlip: boolean;
  /** A stop that would fire at once, or a maker order that would take, is denied and not sent. */
  readonly pastMarketIsDenied: boolean;
  /** To `max risk`, a stop-limit that the market has jumped is no stop. A contract's has ended by then. */
  readonly jumpedStopIsNone?: true;
  /** The stop of a resting entry into a contract also allows for that entry filling only in part. */
  readonly guardsAllowForPartFills?: true;
  /** So little of it may fill that it shares the liquidation price of the entries ahead of it. */
  readonly guardsAllowForEntriesAhead?: true;
  /** Stops and closings of a contract go on while fills are unbooked. Before, an entry only got a stop. */
  readonly protectsUnbookedFills?: true;
  /** What an entry's own stop or sale has closed gets no further exit. */
  readonly closesEntriesOnce?: true;
  /** Of another's fill that closes its position, an agent pays for its own contracts. Before, for all. */
  readonly sharesFees?: true;
  /** An agent has its own part of a symbol's income, by what it held then. Before, it had the owner's too. */
  readonly sharesIncome?: true;
  /** While a change of leverage is unanswered, an entry's fill has the entry's. Before, the old one. */
  readonly booksAtSentMargin?: true;
  /** The stop of what a flip has opened allows for all of the flip's fee coming out of its margin. */
  readonly allowsForFlipFees?: true;
  /** A position's stop also lies ahead of the liquidation price that its resting entries would give it. */
  readonly stopsAllowForEntries?: true;
  /** Beside the owner's position, an agent's entries are cancelled and its exits cut to its own part. */
  readonly sparesOwnersShare?: true;
  /** A liquidation's fee goes by that order's fills. Before, by all that was closed around then. */
  readonly sharesFeeByFills?: true;
  /** Funding that was booked ahead of the fill that opened its position still reaches the margin. */
  readonly fundsLatePositions?: true;
  /** What is left of a flipped position bears only its part of the flip's fee. */
  readonly dividesFlipFees?: true;
  /** An unbooked entry gets another stop for one that had no answer, and loses a second that stands. */
  readonly keepsOneSureStop?: true;
  /** An agent's stop that the exchange refused is not sent again once its entry has ended unfilled. */
  readonly dropsOrphanedStops?: true;
}

export type LossLimit = ClauseOf<"maxLoss" | "dailyLossLimitUsd" | "maxDrawdownPct">;

export function isLossLimit(clause: Clause): clause is LossLimit {
  return ["maxLoss", "dailyLossLimitUsd", "maxDrawdownPct"].includes(clause.id);
}

export function isPercentage(limit: LossLimit): boolean {
  return "percent" in ("size" in limit ? limit.size : limit);
}

export interface WorstLoss {
  readonly loss: Decimal;
  /** What a percentage was of at that moment. */
  readonly base?: Decimal;
}

/** A time for which the log has no prices of an asset that was held. */
export interface Gap {
  readonly from: number;
  readonly through: number;
}

/** What every venue that trades keeps in the book. */
export interface TradingLedger extends Ledger<OrderRequest, TradingRules>, History {
  readonly orders: Orders;
  readonly lost: LostOrders;
  readonly coverage: Coverage;
  readonly protection: Protection;
  readonly pairs: ReadonlyMap<string, Pair>;
  /** The last dollar prices that the log gives. A dollar coin is there only while off its peg. */
  readonly loggedPrices: ReadonlyMap<string, Decimal>;
  loggedPrice(asset: string): Decimal | undefined;
  /** When the log last gave one, and the gaps whose prices it still lacks. */
  pricedAt(asset: string): number | undefined;
  readonly gaps: ReadonlyMap<string, Gap>;
  /** Like `positionsIn`, it costs the same however many there are: protection asks for each position. */
  requestsIn(asset: string): readonly OrderRequest[];
  /** Those of the positions that count towards the equity. */
  assetsHeld(): string[];
  holds(asset: string): boolean;
  /** Those whose prices the log needs. */
  assetsToMark(now: number): Set<string>;
  /** The assets of all positions and commitments: those whose prices a verdict may need. */
  assetsAtStake(): Set<string>;
}

export type Pair = readonly [base: string, quote: string];

export type Metric =
  /** Orders sent. An OCO is one. */
  | "orders"
  /** The dollar value of fills. */
  | "volume"
  | "fees"
  /** Paid, less received. */
  | "funding"
  /** Realised gains less realised losses, after fees. */
  | "realised"
  /** Exits that lost money. */
  | "losses";

export interface Holders {
  readonly agent?: string;
  readonly assets?: readonly string[];
}

export function isHeldBy(
  holders: Holders,
  { agent, asset }: Pick<Position, "agent" | "asset">,
): boolean {
  return (holders.agent === undefined || holders.agent === agent) &&
    (holders.assets === undefined || holders.assets.includes(asset));
}

export interface Position {
  readonly agent: string;
  readonly asset: string;
  /** Only a position in a contract has one. Its quantity is positive all the same. */
  readonly side?: PositionSide;
  readonly quantity: Decimal;
  /** Dollars paid for the whole of it. For coins, with the fees. */
  readonly cost: Decimal;
}

/** An agent's order that may yet trade. An OCO is one commitment. */
export interface Commitment {
  readonly seq: number;
  readonly agent: string;
  readonly intent: Intent;
  /** `held` waits for the owner; `unsettled` was sent with no answer yet; `open` is resting. */
  readonly state: "held" | "unsettled" | "open";
  readonly exit: boolean;
  readonly clientOrderId?: string;
  /** What is left of it to trade, at worst: its dollar value, what it pays and what it gets. */
  readonly usd: Decimal;
  readonly gives: AssetAmount;
  readonly gets: AssetAmount;
  /** What was sent, where that is other than the intent's own legs, and what an entry carries. */
  readonly legs?: readonly Terms[];
  readonly carries?: Dispatch;
  /** The stop that it rests under, or is. */
  readonly stop?: RestingStop;
  /** It is bonded's own stop, and counts against none of the agent's limits. */
  readonly yields?: boolean;
  /** Present on an entry into a contract. */
  readonly margin?: MarginSetting;
}

export interface AssetAmount {
  readonly asset: string;
  readonly amount: Decimal;
}

/**
 * The fall is `gain` less the scope's gain now, which is all that it has ever realised plus what its
 * positions stand to gain. The drawdown is the fall as a share of `drawdownBase`.
 */
export interface Peak {
  readonly gain: Decimal;
  /** Rescaled by every deposit and withdrawal since. */
  readonly equity: Decimal;
  /** How much of the fall came before the latest of those, and what it was a share of. */
  readonly earlier?: { readonly fall: Decimal; readonly equity: Decimal };
}

/** Each part of the fall counts against what the account held while it fell. */
export function drawdownBase({ equity, earlier }: Peak, fall: Decimal): Decimal {
  if (earlier === undefined) return equity;
  if (fall.atMost(earlier.fall)) return earlier.equity;
  const weights = fall.minus(earlier.fall).times(earlier.equity).plus(earlier.fall.times(equity));
  return weights.isPositive() ? equity.times(earlier.equity).share(fall, weights) : Decimal.ZERO;
}
