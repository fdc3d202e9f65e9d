import { budgetOf } from "../../../dsl/ast/budget.ts";
import { Decimal, isFinal } from "../../../exchange/mod.ts";
import type { LogRecord, RecordOf } from "../../../recon/records/records.ts";
import type { FuturesGateway } from "../../futures/gateway.ts";
import { padded } from "../binance/figures.ts";
import { type Execution, type News, OrderNews } from "../binance/order_news.ts";
import { ordersOf, type OwnOrder } from "../binance/own_orders.ts";
import type { Teller } from "../binance/user_streams.ts";
import { money, positionRow, walletRow } from "./account_rows.ts";
import { isStop } from "./bot.ts";
import { averagePrice, orderRow, stopRow, tradeRow } from "./reports.ts";
import { type Slot, Statement } from "./statement.ts";

const REASONS: Readonly<Record<string, string>> = {
  funding: "FUNDING_FEE",
  insurance: "INSURANCE_CLEAR",
};

/** Where futures have another word than Spot. */
const EXECUTIONS: Readonly<Record<string, string>> = {
  TRADE_PREVENTION: "EXPIRED",
  REPLACED: "AMENDMENT",
};

/** Why a wallet has changed, by how much apart from gains and fees, and on which symbol. */
interface Cause {
  readonly m: string;
  readonly asset?: string;
  readonly amount?: Decimal;
  readonly S?: string;
}

/** The listen key's events. */
export class FuturesTeller implements Teller {
  readonly #news: OrderNews;
  /** What it last said of each wallet and position, less what moves with the price. */
  readonly #told = new Map<string, string>();
  #cause: Cause | undefined;

  constructor(private readonly gateway: FuturesGateway, private readonly agent: string) {
    this.#news = new OrderNews(gateway.session, agent);
    this.balanceEvents();
  }

  orderEvents(record: LogRecord): object[] {
    if (record.type === "configured") return this.#leverageEvents(record);
    if (record.type === "fill") this.#cause = { m: "ORDER" };
    const cause = paymentOf(record);
    if (cause === undefined) {
      return this.#news.after(record).flatMap((news) => this.#eventsOf(news));
    }
    // A payment is told at once, since each has an update of its own.
    this.#cause = { ...cause, amount: this.#ownPartOf(record) ?? cause.amount };
    return this.balanceEvents();
  }

  balanceEvents(): object[] {
    const statement = new Statement(this.gateway, this.agent);
    const slots = statement.slots();
    const { m = "ADJUSTMENT", asset, amount = Decimal.ZERO, S } = this.#cause ?? {};
    this.#cause = undefined;
    const B = statement.wallets().map((wallet) => walletRow(wallet, slots))
      .map(({ asset: a, walletBalance: wb, crossWalletBalance: cw }) => ({ a, wb, cw }))
      .filter(({ a, wb, cw }) => this.#isNew(a, [wb, cw]))
      .map((row) => ({ ...row, bc: money(row.a === asset ? amount : Decimal.ZERO) }));
    const P = slots.map(positionUpdate)
      .filter(({ s, ps, pa, ep, iw }) => this.#isNew(`${s} ${ps}`, [pa, ep, iw]));
    return B.length + P.length === 0 ? [] : [this.#event("ACCOUNT_UPDATE", { a: { m, B, P, S } })];
  }

  /** A budget's wallet moves only by the agent's part of a payment. */
  #ownPartOf(record: LogRecord): Decimal | undefined {
    const { agent, gateway: { session: { journal: { archive, book } } } } = this;
    const mandate = book.trading.protection.adopted?.mandate;
    if (record.type !== "income" || budgetOf(mandate, agent) === undefined) return undefined;
    const then = { from: record.at, through: record.at, reverse: false };
    return archive.earnings(agent, false, then).find(({ seq }) => seq === record.seq)?.amount ??
      Decimal.ZERO;
  }

  /** What it has said nothing of counts as zero. */
  #isNew(key: string, figures: string[]): boolean {
    const before = this.#told.get(key) ?? figures.map(() => padded()).join();
    this.#told.set(key, figures.join());
    return before !== figures.join();
  }

  #eventsOf({ request, executions, stageIsNew }: News): object[] {
    const stop = ordersOf(request).find(isStop);
    const events = executions.map((execution) =>
      isStop(execution.own)
        ? this.#event("ALGO_UPDATE", { o: stopUpdate(execution.own, execution.status) })
        : this.#event("ORDER_TRADE_UPDATE", { o: orderUpdate(execution) })
    );
    const hasFinished = stop && stageIsNew && stopRow(stop).algoStatus === "FINISHED";
    return hasFinished
      ? [...events, this.#event("ALGO_UPDATE", { o: stopUpdate(stop, "FINISHED") })]
      : events;
  }

  #leverageEvents({ request }: RecordOf<"configured">): object[] {
    const { settings } = this.gateway.session.journal.book.ledgers.futures;
    const { agent, symbol: s, leverage: l } = settings.change(request) ?? {};
    const isOwn = agent === this.agent && l !== undefined;
    return isOwn ? [this.#event("ACCOUNT_CONFIG_UPDATE", { ac: { s, l } })] : [];
  }

  #event(e: string, body: object): object {
    const now = Math.floor(this.gateway.session.journal.now());
    return { e, E: now, T: now, ...body };
  }
}

function paymentOf(record: LogRecord): Cause | undefined {
  if (record.type === "transfer") {
    const { asset, delta: amount } = record;
    return { m: amount.isNegative() ? "WITHDRAW" : "DEPOSIT", asset, amount };
  }
  if (record.type !== "income") return undefined;
  const { kind, asset, amount, symbol } = record;
  return { m: REASONS[kind] ?? "ADJUSTMENT", asset, amount, S: symbol };
}

function orderUpdate({ own, type, status, fills }: Execution): object {
  const row = orderRow(own);
  const fill = type === "TRADE" ? fills.at(-1) : undefined;
  const trade = fill && tradeRow(own, fill);
  const none = padded();
  return {
    ...{ s: row.symbol, c: row.clientOrderId, i: row.orderId, S: row.side, ps: row.positionSide },
    ...{ o: row.type, ot: row.origType, f: row.timeInForce, q: row.origQty, p: row.price },
    ...{ sp: row.stopPrice, x: EXECUTIONS[type] ?? type, X: status },
    ...{
      z: padded(Decimal.sum(fills.map(({ quantity }) => quantity))),
      ap: padded(averagePrice(fills)),
    },
    ...{
      l: trade?.qty ?? none,
      L: trade?.price ?? none,
      t: trade?.id ?? 0,
      m: trade?.maker ?? false,
    },
    ...{ n: trade?.commission ?? none, N: trade?.commissionAsset, rp: trade?.realizedPnl ?? none },
    T: trade?.time ?? (isFinal(status) ? row.updateTime : row.time),
    ...{ b: none, a: none, R: row.reduceOnly, wt: row.workingType, cp: row.closePosition },
    ...{ pP: row.priceProtect, si: 0, ss: 0, V: row.selfTradePreventionMode, pm: row.priceMatch },
    gtd: row.goodTillDate,
  };
}

function stopUpdate(own: OwnOrder, status: string): object {
  const row = stopRow(own);
  return {
    ...{
      caid: row.clientAlgoId,
      aid: row.algoId,
      at: row.algoType,
      o: row.orderType,
      s: row.symbol,
    },
    ...{ S: row.side, ps: row.positionSide, f: row.timeInForce, q: row.quantity },
    X: status === "EXPIRED" ? row.algoStatus : status,
    ...{
      ai: row.actualOrderId,
      ap: row.actualPrice,
      aq: row.actualQty ?? "0",
      act: row.actualType ?? "0",
    },
    ...{ tp: row.triggerPrice, p: row.price, V: row.selfTradePreventionMode, wt: row.workingType },
    ...{ pm: row.priceMatch, cp: row.closePosition, pP: row.priceProtect, R: row.reduceOnly },
    ...{ tt: row.triggerTime, gtd: row.goodTillDate },
  };
}

function positionUpdate(slot: Slot) {
  const row = positionRow(slot);
  return {
    ...{ s: row.symbol, ps: row.positionSide, pa: row.positionAmt, ep: row.entryPrice },
    ...{ bep: row.breakEvenPrice, cr: padded(), up: row.unrealizedProfit, mt: row.marginType },
    ...{ iw: row.isolatedWallet, ma: row.marginAsset },
  };
}
