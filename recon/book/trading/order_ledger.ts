import type { Scope } from "../../../dsl/mod.ts";
import { Decimal, fingerprint, isDollar } from "../../../exchange/mod.ts";
import type { LogRecord, RecordOf } from "../../records/records.ts";
import { Balances, type BalancesState, byAsset } from "../balances.ts";
import { type SharedParts, VersionedLedger } from "../ledger.ts";
import { isCommitted } from "../request.ts";
import { Activity, type ActivityState } from "./activity.ts";
import { Coverage, type CoverageState } from "./coverage.ts";
import type { GainSources } from "./dated_gains.ts";
import type {
  Commitment,
  Gap,
  History,
  Holders,
  Metric,
  Pair,
  Peak,
  Position,
  TradingLedger,
  TradingRules,
} from "./history.ts";
import { LostOrders, type LostOrdersState } from "./lost_orders.ts";
import { commitmentOf, type OrderRequest, OWNER } from "./order_request.ts";
import { type OrderRetirement, Orders, type OrdersState } from "./orders.ts";
import { type ClosingLimit, Protection, type ProtectionState, type Reached } from "./protection.ts";
import { takenBackRequest } from "./taken_back.ts";

export interface OrderLedgerState {
  rulesVersion: number;
  readonly activity: ActivityState;
  readonly balances: BalancesState;
  readonly coverage: CoverageState;
  readonly orders: OrdersState;
  readonly protection: ProtectionState;
  readonly lost: LostOrdersState;
  readonly pairs: Map<string, Pair>;
}

/** Who holds what, and what they have gained. */
export interface Gains
  extends
    Pick<History, "balance" | "positions" | "balanceAt" | "equityAt" | "unrealisedAt" | "peak"> {
  total(metric: "realised" | "losses", scope: Scope, since: number): Decimal;
  /** The last dollar prices that the log gives. A dollar coin is there only while off its peg. */
  readonly prices: ReadonlyMap<string, Decimal>;
}

/** What the ledgers of all exchange accounts keep alike: orders, activity, coverage and protection. */
export abstract class OrderLedger<Rules extends TradingRules> extends VersionedLedger<Rules>
  implements TradingLedger {
  readonly activity: Activity;
  readonly balances: Balances;
  readonly coverage: Coverage;
  readonly orders: Orders;
  readonly lost: LostOrders;
  readonly protection: Protection;
  abstract override readonly state: OrderLedgerState;
  abstract readonly accounts: Gains;
  abstract readonly gaps: ReadonlyMap<string, Gap>;
  /** Sorted when first asked for, and good until the next record. The fold must not ask. */
  #byAsset: { positions?: Map<string, Position[]>; requests?: Map<string, OrderRequest[]> } = {};

  constructor(
    private readonly parts: SharedParts<OrderRetirement>,
    versions: readonly [Rules, ...Rules[]],
    state?: OrderLedgerState,
  ) {
    super(parts.authority, versions);
    const { authority, retire } = parts;
    this.activity = new Activity(state?.activity);
    this.balances = new Balances(state?.balances);
    this.coverage = new Coverage(state?.coverage);
    this.orders = new Orders(retire, state?.orders);
    this.lost = new LostOrders(state?.lost);
    this.protection = new Protection({
      authority,
      holdersOf: (scope) => this.holdersOf(scope),
      pairs: () => this.pairs,
      positions: () => this.positions(),
      loggedPrice: (asset) => this.loggedPrice(asset),
      isSale: (seq) => this.isSale(seq),
      isLost: (asset) => this.isLost?.(asset) ?? false,
      maybeSold: (asset) => this.maybeSold?.(asset) ?? false,
    }, state?.protection);
  }

  protected abstract fold(record: LogRecord, at: number): void;
  abstract holding(asset: string, agent?: string): { total: Decimal; free: Decimal };
  abstract assetsToMark(now: number): Set<string>;
  abstract pricedAt(asset: string): number | undefined;

  apply(record: LogRecord, at: number): void {
    this.fold(record, at);
    this.#byAsset = {};
  }

  override adoptRules(record: RecordOf<"rules">): void {
    super.adoptRules(record);
    this.#byAsset = {};
  }

  get balance(): Decimal {
    return this.accounts.balance;
  }

  get closings(): RecordOf<"closing">[] {
    return this.protection.closings;
  }

  get pairs(): ReadonlyMap<string, Pair> {
    return this.state.pairs;
  }

  get loggedPrices(): ReadonlyMap<string, Decimal> {
    return this.accounts.prices;
  }

  requests(): OrderRequest[] {
    return this.orders.requests();
  }

  request(seq: number): OrderRequest | undefined {
    return this.orders.request(seq);
  }

  loggedPrice(asset: string): Decimal | undefined {
    return this.loggedPrices.get(asset) ?? (isDollar(asset) ? Decimal.ONE : undefined);
  }

  assetsHeld(): string[] {
    return this.positions().map(({ asset }) => asset);
  }

  holds(asset: string): boolean {
    return this.positionsIn(asset).length > 0;
  }

  assetsAtStake(): Set<string> {
    const assets = new Set(this.assetsHeld());
    for (const { order } of this.orders.state.requests.values()) {
      assets.add(order.gives.asset).add(order.gets.asset);
    }
    return assets;
  }

  positions(): readonly Position[] {
    return this.accounts.positions();
  }

  positionsIn(asset: string): readonly Position[] {
    this.#byAsset.positions ??= Map.groupBy(this.positions(), (position) => position.asset);
    return this.#byAsset.positions.get(asset) ?? [];
  }

  /** Those that give it or get it. */
  requestsIn(asset: string): readonly OrderRequest[] {
    this.#byAsset.requests ??= byTradedAsset(this.requests());
    return this.#byAsset.requests.get(asset) ?? [];
  }

  commitments(): readonly Commitment[] {
    return this.orders.requests().filter(isCommitted).map(commitmentOf);
  }

  total(metric: Metric, scope: Scope, since: number): Decimal {
    return metric === "realised" || metric === "losses"
      ? this.accounts.total(metric, scope, since)
      : this.activity.total(metric, scope, since);
  }

  repeats(fingerprint: string, scope: Scope, since: number): number | undefined {
    return this.activity.repeats(fingerprint, scope, since);
  }

  recentEntries(scope: Scope): readonly Decimal[] {
    return this.activity.recentEntries(scope);
  }

  balanceAt(time: number): Decimal {
    return this.accounts.balanceAt(time);
  }

  equityAt(time: number): Decimal {
    return this.accounts.equityAt(time);
  }

  unrealisedAt(holders: Holders, time: number): Decimal {
    return this.accounts.unrealisedAt(holders, time);
  }

  peak(scope: Scope): Peak | undefined {
    return this.accounts.peak(scope);
  }

  assetsOf(scope: Scope): readonly string[] | undefined {
    const assets = scope.symbols?.flatMap((symbol) => this.pairs.get(symbol) ?? []);
    return assets && [...new Set(assets)].filter((asset) => !isDollar(asset));
  }

  reached(limit: ClosingLimit): Reached | undefined {
    return this.protection.reached(limit);
  }

  protected note(record: LogRecord, at: number): void {
    if (record.type === "pairs") {
      for (const [symbol, pair] of Object.entries(record.pairs).sort(byAsset)) {
        this.state.pairs.set(symbol, pair);
      }
    }
    if (record.type !== "decision" || record.verdict.outcome === "DENY" || !record.authorisation) {
      return;
    }
    const { intent, exit, usd } = record.verdict.order;
    const trader = { agent: record.agent, symbol: intent.symbol };
    this.activity.noteSent(trader, fingerprint(intent), at);
    if (!exit) this.activity.noteEntry(trader, record.seq, usd);
  }

  /** Whether that order closes a position, so that the owner's cancel of it makes way for their own. */
  protected abstract isSale(seq: number): boolean;
  protected isLost?(asset: string): boolean;
  protected maybeSold?(asset: string): boolean;

  protected initialState(): OrderLedgerState {
    return {
      rulesVersion: 1,
      activity: this.activity.state,
      balances: this.balances.state,
      coverage: this.coverage.state,
      orders: this.orders.state,
      protection: this.protection.state,
      lost: this.lost.state,
      pairs: new Map(),
    };
  }

  protected holdersOf(scope: Scope): Holders {
    return { agent: scope.agent, assets: this.assetsOf(scope) };
  }

  protected gainSources(): GainSources {
    return {
      balances: this.balances,
      holdersOf: (scope) => this.holdersOf(scope),
      isOpen: () => this.authority.openedAt !== undefined,
      watcher: this.parts.retire.lots,
    };
  }

  protected takeBack(record: RecordOf<"taken_back">): OrderRequest {
    const { seq, agent, placedAt, purpose, order: { intent, exit, usd } } = record;
    const { symbol } = intent;
    const lost = record.orderIds.flatMap((orderId) => this.lost.of({ symbol, orderId }) ?? []);
    const request = takenBackRequest(record, lost);
    this.orders.takeBack(request);
    if (purpose === undefined && agent !== OWNER) {
      this.activity.noteSent({ agent, symbol }, fingerprint(intent), placedAt);
      if (!exit) this.activity.noteEntry({ agent, symbol }, seq, usd);
    }
    return request;
  }

  /** Counts an agent's fill, and says whether that has made its exit a losing one. */
  protected credit(
    request: Pick<OrderRequest, "agent" | "realised">,
    exit: boolean,
    fill: Pick<RecordOf<"fill">, "symbol" | "at" | "usd" | "feeUsd">,
    gain: Decimal,
  ): boolean {
    const { agent } = request;
    this.activity.add({ agent, symbol: fill.symbol }, "volume", fill.at, fill.usd);
    this.activity.add({ agent, symbol: fill.symbol }, "fees", fill.at, fill.feeUsd);
    const wasLosing = request.realised.isNegative();
    request.realised = request.realised.plus(gain);
    // An exit is one loss however many fills it takes. A later fill never takes that back, since
    // in a later window it would hide another loss.
    return exit && !wasLosing && request.realised.isNegative();
  }
}

function byTradedAsset(requests: readonly OrderRequest[]): Map<string, OrderRequest[]> {
  const byAsset = new Map<string, OrderRequest[]>();
  for (const request of requests) {
    const { gives, gets } = request.order;
    for (const asset of new Set([gives.asset, gets.asset])) {
      byAsset.getOrInsertComputed(asset, () => []).push(request);
    }
  }
  return byAsset;
}
