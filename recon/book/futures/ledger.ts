import type { Scope } from "../../../dsl/mod.ts";
import { Decimal } from "../../../exchange/mod.ts";
import { DAY_MS } from "../../../exchange/ports/clock.ts";
import {
  type Bracket,
  type MarginSetting,
  sideClosedBy,
  sideOpenedBy,
} from "../../../exchange/values/contract.ts";
import type { PositionSide } from "../../../exchange/values/order.ts";
import type { LogRecord, RecordOf } from "../../records/records.ts";
import type { SharedParts } from "../ledger.ts";
import type { Gap, LossLimit, TradingRules, WorstLoss } from "../trading/history.ts";
import { OrderLedger, type OrderLedgerState } from "../trading/order_ledger.ts";
import { agentOf, type OrderRequest } from "../trading/order_request.ts";
import { orderKey, type OrderRetirement } from "../trading/orders.ts";
import { ContractAccounts, type ContractAccountsState } from "./contract_accounts.ts";
import { earningsOf, noteOutsideClose } from "./earnings.ts";
import type { ContractPosition, FuturesHistory, NetPosition } from "./history.ts";
import { FEE_WITHIN_MS } from "./income_share.ts";
import { MarginSettings, type MarginSettingsState } from "./margin_settings.ts";
import { NetPositions, type NetPositionsState } from "./net_positions.ts";
import { FUTURES_RULES } from "./rules.ts";
import type { Income, IncomeShare } from "./unclaimed.ts";

interface FuturesState extends OrderLedgerState {
  readonly accounts: ContractAccountsState;
  readonly net: NetPositionsState;
  readonly settings: MarginSettingsState;
  /** The log has all income up to `through`. `seen` dates what a later read may bring again. */
  readonly income: { through: number; readonly seen: Map<string, number> };
}

/** A futures account: its wallet, its positions and whose they are, its settings and its orders. */
export class FuturesLedger extends OrderLedger<TradingRules> implements FuturesHistory {
  readonly accounts: ContractAccounts;
  readonly net: NetPositions;
  readonly settings: MarginSettings;
  readonly state: FuturesState;
  readonly #retire: OrderRetirement;

  constructor(parts: SharedParts<OrderRetirement>, state?: FuturesState) {
    super(parts, FUTURES_RULES, state);
    this.#retire = parts.retire;
    this.net = new NetPositions(state?.net);
    this.settings = new MarginSettings(state?.settings);
    this.accounts = new ContractAccounts(
      this.gainSources(),
      this.net,
      () => this.rules,
      state?.accounts,
    );
    this.state = state ?? {
      ...this.initialState(),
      accounts: this.accounts.state,
      net: this.net.state,
      settings: this.settings.state,
      income: { through: 0, seen: new Map() },
    };
  }

  protected fold(record: LogRecord, at: number): void {
    this.note(record, at);
    this.protection.apply(record, at);
    this.settings.apply(record, at);
    // Money moves first, while the order that a fill completes is still in the book.
    if (record.type === "fill") this.#trade(record, at);
    else if (record.type === "income") this.#earn(record, at);
    else {
      this.#move(record);
      this.accounts.apply(record, at);
    }
    this.coverage.apply(record);
    this.orders.apply(record, at);
    if (record.type === "fills_taken_back") this.#takeBackFills(record, at);
    else if (record.type === "taken_back") this.takeBack(record);
    this.lost.apply(record);
  }

  get hedge(): boolean {
    return this.settings.state.hedge;
  }

  get multiAssets(): boolean {
    return this.settings.state.multiAssets;
  }

  get gaps(): ReadonlyMap<string, Gap> {
    return this.accounts.gaps;
  }

  get incomeThrough(): number {
    return this.state.income.through;
  }

  /** Whether the owner has a position of their own, on any symbol. */
  get isSharedWithOwner(): boolean {
    return this.net.all().some(({ symbol, side }) =>
      this.accounts.ownersShare(symbol, side).isPositive()
    );
  }

  hasIncome(id: string): boolean {
    return this.state.income.seen.has(id);
  }

  override positions(): readonly ContractPosition[] {
    return this.accounts.positions();
  }

  netPositions(): readonly NetPosition[] {
    return this.net.all();
  }

  marginAsset(symbol: string): string | undefined {
    return this.pairs.get(symbol)?.[1];
  }

  setting(symbol: string): MarginSetting | undefined {
    return this.settings.of(symbol);
  }

  chosenLeverage(agent: string, symbol: string): number | undefined {
    return this.settings.chosenBy(agent, symbol);
  }

  brackets(symbol: string): readonly Bracket[] | undefined {
    return this.settings.state.brackets.get(symbol);
  }

  hasStrays(symbol: string): boolean {
    return this.orders.unclosed()
      .some(({ terms, authorisation }) => terms.symbol === symbol && authorisation === undefined);
  }

  /** The wallet. What of it is free depends on prices, so that is the portfolio's to say. */
  holding(asset: string): { total: Decimal; free: Decimal } {
    const total = this.balances.total(asset);
    return { total, free: total };
  }

  /** The owner's positions too, since they draw on the same wallet. */
  override assetsHeld(): string[] {
    return this.net.all().map(({ symbol }) => symbol);
  }

  override holds(asset: string): boolean {
    return this.assetsHeld().includes(asset);
  }

  assetsToMark(): Set<string> {
    return new Set(this.assetsHeld());
  }

  override assetsOf({ symbols }: Scope): readonly string[] | undefined {
    return symbols;
  }

  /** The latest in the log, however old. */
  lastPrice(symbol: string): Decimal | undefined {
    return this.accounts.lastPrice(symbol);
  }

  pricedAt(asset: string): number | undefined {
    return this.accounts.pricedAt(asset);
  }

  equityBase(start: number): Decimal {
    return this.accounts.equityBase(start);
  }

  worstLoss(limit: LossLimit, start: number): WorstLoss | undefined {
    return this.accounts.worstLoss(limit, start);
  }

  bestPrice(agent: string, asset: string, side: PositionSide = "LONG"): Decimal | undefined {
    return this.accounts.bestPrice(agent, asset, side);
  }

  protected isSale(seq: number): boolean {
    return this.request(seq)?.order.exit ?? false;
  }

  #move(record: LogRecord): void {
    const { balances, state: { income } } = this;
    if (record.type === "opening" || record.type === "reset") {
      balances.takeStock(record.balances, record.at);
      income.through = record.at;
    } else if (record.type === "transfer" && record.evidence !== undefined) {
      income.seen.set(record.evidence, record.at);
      this.#pay(record.asset, record.delta, record.at);
    } else if (record.type === "transfer" || record.type === "unexplained") {
      balances.correct(record.asset, record.delta, record.at);
    } else if (record.type === "income_read") {
      income.through = record.through;
      for (const [id, at] of income.seen) if (at < income.through - DAY_MS) income.seen.delete(id);
    } else if (record.type === "positions") this.net.takeStock(record);
    else if (record.type === "margin") this.net.setMargin(record);
  }

  #pay(asset: string, amount: Decimal, at: number): void {
    if (!this.balances.alreadyRead(asset, at)) this.balances.move(asset, amount);
  }

  #earn(record: RecordOf<"income">, loggedAt: number): void {
    const { seq, id, name, kind, symbol = "", asset, amount, at } = record;
    this.state.income.seen.set(id, at);
    this.#pay(asset, amount, at);
    if (kind === "funding") this.net.fund(symbol, amount, at);
    this.#bookIncome({ seq, name, kind, symbol, asset, amount, at }, loggedAt);
  }

  #bookIncome(income: Income, loggedAt: number): void {
    this.accounts.earn(income, loggedAt);
    this.#noteShare(income);
  }

  /** Income is often booked before the fills that say whose it is. */
  #reshareSince(fill: { symbol: string; at: number }, loggedAt: number): void {
    for (const income of this.accounts.state.unclaimed.income) {
      if (income.at < fill.at - FEE_WITHIN_MS || income.symbol !== fill.symbol) continue;
      const before = income.booked;
      if (this.accounts.reshare(income, loggedAt)) this.#noteShare(income, before);
    }
  }

  /** That fill has opened a position, whose margin has paid the funding that was booked before it. */
  #fundSince(fill: { symbol: string; at: number }): void {
    for (const { kind, symbol, amount, at } of this.accounts.state.unclaimed.income) {
      if (kind === "funding" && symbol === fill.symbol && at >= fill.at) {
        this.net.fund(symbol, amount, at);
      }
    }
  }

  /** Keeps the budget for funding, and a bot's row of income, in step with the agent's gains. */
  #noteShare({ seq, name, kind, symbol, asset, at, booked }: Income, before?: IncomeShare): void {
    const note = (agent: string, paid: Decimal, amount: Decimal): void => {
      if (kind === "funding") this.activity.add({ agent, symbol }, "funding", at, paid);
      this.#retire.earning?.({ agent, seq, name, symbol, asset, amount, at });
    };
    if (before) note(before.agent, before.amount, Decimal.ZERO);
    if (booked) note(booked.agent, booked.amount.negated(), booked.amount);
  }

  #takeBackFills({ orders }: RecordOf<"fills_taken_back">, loggedAt: number): void {
    const agents = new Map(orders.map((one) => [orderKey(one.symbol, one.orderId), one.agent]));
    const claims = this.accounts
      .takeBack(({ symbol, orderId }) => agents.get(orderKey(symbol, orderId)), loggedAt);
    const credited = new Map<string, { agent: string; realised: Decimal }>();
    for (const { agent, fill, gain } of claims) {
      const key = orderKey(fill.symbol, fill.orderId);
      const order = credited.getOrInsert(key, { agent, realised: Decimal.ZERO });
      if (this.credit(order, fill.closed.isPositive(), fill, gain)) {
        this.accounts.noteLoss(agent, fill);
      }
    }
    // What was paid on those symbols since then was paid for the agents' positions.
    if (this.rules.sharesIncome) {
      return claims.forEach(({ fill }) => this.#reshareSince(fill, loggedAt));
    }
    const { unclaimed } = this.accounts.state;
    const due = unclaimed.income.filter(({ symbol, at }) =>
      claims.some(({ fill }) => fill.symbol === symbol && fill.at <= at)
    );
    unclaimed.income = unclaimed.income.filter((one) => !due.includes(one));
    for (const income of due) this.#bookIncome(income, loggedAt);
  }

  /** An entry leaves only once its setting is made, though a power cut may lose the record of that. */
  #settingFor(symbol: string, entry: OrderRequest | undefined): MarginSetting | undefined {
    const { settings, rules } = this;
    const inDoubt = settings.isInDoubt(symbol, "leverage") || settings.isInDoubt(symbol, "mode");
    return (rules.booksAtSentMargin && inDoubt && entry?.order.margin) || this.setting(symbol);
  }

  #trade(record: RecordOf<"fill">, loggedAt: number): void {
    const { symbol, quote, fee, feeAsset, realised = Decimal.ZERO, source, at } = record;
    const request = this.orders.requestFor(record);
    const order = this.orders.order(symbol, record.orderId);
    if (order === undefined) return;
    const counted = source === "history" && at <= this.net.state.readAt;
    const split = this.net.split(order.terms, counted ? Decimal.ZERO : record.quantity);
    const setting = this.#settingFor(symbol, request);
    const isForced = this.rules.sharesFeeByFills && order.origin === "forced";
    const fill = { ...record, agent: agentOf(request), ...isForced && { forcedAt: at } };
    const isNew = split.opens.isPositive() && !this.net.of(symbol, sideOpenedBy(record.side));
    const owners = this.accounts.ownersShare(symbol, sideClosedBy(record.side));
    const gains = this.accounts.trade(fill, split, loggedAt, () => {
      const leverage = setting?.mode === "isolated" ? setting.leverage : undefined;
      this.net.trade(fill, split, leverage, this.rules);
      // Only history can bring a fill that a reading of the wallet holds already.
      const paidAt = source === "history" ? at : Infinity;
      this.#pay(quote, realised, paidAt);
      this.#pay(feeAsset, fee.negated(), paidAt);
    });
    if (this.rules.sharesIncome) this.#reshareSince(record, loggedAt);
    if (this.rules.fundsLatePositions && isNew) this.#fundSince(record);
    for (const earning of earningsOf(fill, gains)) this.#retire.earning?.(earning);
    if (fill.agent === undefined) noteOutsideClose(order, fill, split.closes.minus(owners), gains);
    const gain = gains.get(fill.agent ?? "");
    const closes = split.closes.isPositive();
    if (request && gain && this.credit(request, closes, fill, gain)) {
      this.accounts.noteLoss(request.agent, fill);
    }
  }
}
