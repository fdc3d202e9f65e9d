import { Decimal, type Terms } from "../../../exchange/mod.ts";
import type { LogRecord, RecordOf } from "../../records/records.ts";
import type { SharedParts } from "../ledger.ts";
import { isCommitted } from "../request.ts";
import type { Gap, LossLimit, WorstLoss } from "../trading/history.ts";
import { OrderLedger, type OrderLedgerState } from "../trading/order_ledger.ts";
import {
  agentOf,
  commitmentOf,
  isWaiting,
  type OrderRequest,
  yields,
} from "../trading/order_request.ts";
import { orderKey, type OrderRetirement } from "../trading/orders.ts";
import type { Accounts, AccountSources } from "./accounts.ts";
import { moveBalances } from "./balance_change.ts";
import { DatedAccounts, type DatedAccountsState } from "./dated_accounts.ts";
import { type HandSale, isInDoubt, type Outsider } from "./outside_fills.ts";
import { SPOT_RULES, type SpotRules } from "./rules.ts";
import { FirstAccounts, type FirstAccountsState } from "./version_1/accounts.ts";

interface SpotState extends OrderLedgerState {
  readonly accounts: DatedAccountsState;
  /** Absent once the log has left version 1 of the rules. */
  firstAccounts?: FirstAccountsState;
}

/** A spot account: its balances, who holds what of them, and its orders. */
export class SpotLedger extends OrderLedger<SpotRules> {
  readonly state: SpotState;
  /** Kept from a log's first record, so that its windows carry on when its rules change. */
  readonly #dated: DatedAccounts;
  #first: FirstAccounts | undefined;

  constructor(parts: SharedParts<OrderRetirement>, state?: SpotState) {
    super(parts, SPOT_RULES, state);

    const sources: AccountSources = {
      ...this.gainSources(),
      stranded: (asset) => this.stranded(asset),
    };
    this.#dated = new DatedAccounts(sources, state?.accounts);
    if (state === undefined || state.firstAccounts !== undefined) {
      this.#first = new FirstAccounts(sources, this.activity, state?.firstAccounts);
    }
    this.state = state ?? {
      ...this.initialState(),

      accounts: this.#dated.state,
      firstAccounts: this.#first?.state,
    };
  }

  override adoptRules(record: RecordOf<"rules">): void {
    super.adoptRules(record);
    // Under earlier rules nobody was asked whose coins were sold, and the book has gone on since.
    if (this.#first && !this.authority.isManual) this.#dated.outside.forgetOwners();
    if (this.rules.datedAccounts) this.#first = this.state.firstAccounts = undefined;
  }

  protected fold(record: LogRecord, at: number): void {
    // Money moves first, while the order that a fill completes is still in the book.
    const filled = record.type === "fill" ? this.orders.requestFor(record) : undefined;
    this.note(record, at);
    this.protection.apply(record, at);
    const outsider = record.type === "fill" ? this.#outsiderOf(record) : undefined;
    const change = { moves: moveBalances(this.balances, record), agent: agentOf(filled), outsider };
    const dated = this.#dated.apply(record, at, change);
    const gain = this.#first ? this.#first.apply(record, at, change) : dated;
    if (record.type === "fill" && filled && gain) {
      this.#credit(filled, filled.order.exit, record, gain);
    }
    this.coverage.apply(record);
    this.orders.apply(record, at);
    if (record.type === "fills_taken_back") this.#takeBackFills(record, at);
    else if (record.type === "taken_back") this.#takeBack(record);
    this.lost.apply(record);
  }

  handSales(): HandSale[] {
    return this.#dated.outside.handSales();
  }

  /** Who may have sold the agents' coins of that asset, though the book still has them. */
  doubtAbout(asset: string): Outsider | undefined {
    if (this.handSales().some((sale) => sale.asset === asset && isInDoubt(sale))) return "owner";
    const sells = ({ symbol, side }: Terms): boolean =>
      this.pairs.get(symbol)?.[side === "SELL" ? 0 : 1] === asset;
    const fillsAreDue = this.orders.strays().some(({ origin, terms, filled, booked }) =>
      origin === "owner" && sells(terms) && filled.above(booked)
    );
    if (fillsAreDue) return "owner";
    const lost = this.authority.burn === undefined ? [] : this.lost.all();
    return lost.some(({ seen }) => sells(seen.terms) && seen.filled.isPositive())
      ? "lost"
      : undefined;
  }

  /** The agents that hold the coin, or did until a lost order sold it. */
  holdersBeforeLostFills(asset: string): string[] {
    const sold = this.#dated.outside.state.shrinkages.filter(({ by }) => by === "lost");
    return [...this.positions(), ...sold].filter((one) => one.asset === asset)
      .map(({ agent }) => agent);
  }

  /** Those of the rules in force. */
  get accounts(): Accounts {
    return this.#first ?? this.#dated;
  }

  get gaps(): ReadonlyMap<string, Gap> {
    return this.#dated.gaps;
  }

  assetsToMark(now: number): Set<string> {
    return this.#dated.assetsToMark(now);
  }

  pricedAt(asset: string): number | undefined {
    return this.#dated.pricedAt(asset);
  }

  holding(asset: string, agent?: string): { total: Decimal; free: Decimal } {
    const total = Decimal.max(this.balances.total(asset), Decimal.ZERO);
    if (total.isZero()) return { total, free: total };
    let free = total.minus(this.balances.lockedElsewhere(asset));
    const [exits, tended] = [new Map<string, Decimal>(), new Set<string>()];
    for (const request of this.orders.state.requests.values()) {
      if (request.order.gives.asset !== asset || !isCommitted(request)) continue;
      if (request.agent === agent && yields(request)) continue;
      const { amount } = commitmentOf(request).gives;
      free = free.minus(amount);
      if (!request.order.exit) continue;
      exits.set(request.agent, amount.plus(exits.get(request.agent) ?? Decimal.ZERO));
      if (request.purpose !== undefined) tended.add(request.agent);
    }
    // While one order takes over the coins of another, both are in the book, and only one locks them.
    for (const one of tended.size > 0 ? this.positions() : []) {
      if (one.asset !== asset || !tended.has(one.agent)) continue;
      const twice = exits.get(one.agent)?.minus(one.quantity);
      if (twice?.isPositive()) free = free.plus(twice);
    }
    return { total, free: Decimal.max(free, Decimal.ZERO) };
  }

  /** What of an asset is in no agent's position. */
  ownersShare(asset: string): Decimal {
    return this.balances.total(asset).minus(this.accounts.held(asset));
  }

  /** What revoked agents have left behind of an asset, less what their open sells still offer. */
  stranded(asset: string): { agent: string; quantity: Decimal }[] {
    const offers = this.commitments()
      .filter(({ gives, state, yields }) => gives.asset === asset && state !== "held" && !yields);
    const offered = (agent: string): Decimal =>
      Decimal.sum(offers.filter((one) => one.agent === agent).map(({ gives }) => gives.amount));
    return this.positions().filter((lot) => lot.asset === asset && this.isRevoked(lot.agent))
      .map(({ agent, quantity }) => ({ agent, quantity: quantity.minus(offered(agent)) }))
      .filter(({ quantity }) => quantity.isPositive());
  }

  equityBase(start: number): Decimal | undefined {
    return this.#first ? undefined : this.#dated.equityBase(start);
  }

  worstLoss(limit: LossLimit, start: number): WorstLoss | undefined {
    return this.#first ? undefined : this.#dated.worstLoss(limit, start);
  }

  bestPrice(agent: string, asset: string): Decimal | undefined {
    return this.protection.best.of(agent, asset)?.usd;
  }

  dollarsAcquired(agent: string, asset: string): Decimal {
    return this.#first ? Decimal.ZERO : this.#dated.dollarsAcquired(agent, asset);
  }

  protected isSale(seq: number): boolean {
    return [this.request(seq)].some((one) => one?.order.intent.side === "SELL" && !isWaiting(one));
  }

  protected override isLost(asset: string): boolean {
    return this.authority.burn !== undefined &&
      this.lost.all().some(({ seen }) => this.pairs.get(seen.symbol)?.includes(asset));
  }

  protected override maybeSold(asset: string): boolean {
    return this.doubtAbout(asset) !== undefined;
  }

  #credit(
    order: Pick<OrderRequest, "agent" | "realised">,
    exit: boolean,
    fill: RecordOf<"fill">,
    gain: Decimal,
  ): void {
    if (!this.credit(order, exit, fill, gain)) return;
    const { agent } = order;
    this.#first?.noteLoss(agent, fill);
    this.#dated.noteLoss(agent, fill);
  }

  #outsiderOf(fill: RecordOf<"fill">): Outsider | undefined {
    if (this.lost.of(fill) !== undefined) return "lost";
    return this.orders.order(fill.symbol, fill.orderId)?.origin === "owner" ? "owner" : undefined;
  }

  #takeBackFills({ orders }: RecordOf<"fills_taken_back">, at: number): void {
    const fills = orders.flatMap(({ agent, ...order }) => {
      const lost = this.lost.of(order);
      return lost?.fills.slice(lost.fillsTaken).map((fill) => ({ ...fill, agent })) ?? [];
    }).sort((a, b) => a.at - b.at || a.seq - b.seq);
    const gains = this.#dated.takeBack(fills, at);
    const realised = new Map<string, Decimal>();
    for (const [index, fill] of fills.entries()) {
      const key = orderKey(fill.symbol, fill.orderId);
      const order = { agent: fill.agent, realised: realised.get(key) ?? Decimal.ZERO };
      this.#credit(order, fill.side === "SELL", fill, gains[index] ?? Decimal.ZERO);
      realised.set(key, order.realised);
    }
  }

  #takeBack(record: RecordOf<"taken_back">): void {
    const request = this.takeBack(record);
    if (this.request(record.seq) === undefined) return;
    // What it holds has been counted as locked by someone else.
    const { asset, amount } = commitmentOf(request).gives;
    const rest = this.balances.lockedElsewhere(asset).minus(amount);
    this.balances.lock({ [asset]: Decimal.max(rest, Decimal.ZERO) });
  }
}
