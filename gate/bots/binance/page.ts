import type { Int64 } from "../../../exchange/binance/common/wire_json.ts";
import type { BookedFill } from "../../../recon/book/trading/order_request.ts";
import type { Table } from "../../../recon/journal/agent_index.ts";
import type { OrderRequest } from "../../../recon/mod.ts";
import type { Bot } from "./bot.ts";
import { ordersOf, type OwnOrder } from "./own_orders.ts";
import type { Params } from "./params.ts";

export const PAGING = ["startTime", "endTime", "limit"];

const USUAL_ROWS = 500;
const MAX_ROWS = 1_000;
const MAX_PASSED_ROWS = 10_000;
/** A long page is read over several turns, so that no order waits for the whole of it. */
const ROWS_PER_TURN = 20;

interface History<Row> {
  readonly table: Table;
  readonly cursorName: string;
  readonly symbol?: string;
  /** The requests that have all the rows, where the query names them. */
  readonly only?: OrderRequest[];
  rowsOf(request: OrderRequest): Row[];
  keyOf(row: Row): [id: Int64 | number, time: number];
  /** Where the ids do not rise with time. */
  readonly ids?: IdOrder;
}

interface IdOrder {
  rankOf(id: bigint): bigint;
  /** The least rank that a page from that id has, and where the archive has it. */
  from(cursor: bigint): { rank: bigint; filedUnder: bigint };
}

const RISING: IdOrder = { rankOf: (id) => id, from: (id) => ({ rank: id, filedUnder: id }) };
/** A list's orders can be filed under one id, and a page may begin among them. */
const MOST_UNDER_ONE_ID = 3;

/** Oldest first: the first rows from an id or a start time on, or else the latest. */
export async function page<Row>(bot: Bot, history: History<Row>): Promise<Row[]> {
  const { orders, params } = bot;
  const { table, cursorName, symbol, only, rowsOf, keyOf, ids = RISING } = history;
  const fromId = params.id(cursorName);
  const first = fromId === undefined ? undefined : ids.from(BigInt(fromId));
  const rankOf = (row: Row): bigint => ids.rankOf(BigInt(String(keyOf(row)[0])));
  const [start, end] = [params.timeMs("startTime"), params.timeMs("endTime")];
  const limit = limitOf(params);
  const reverse = fromId === undefined && start === undefined;
  const by = fromId === undefined && (start ?? end) !== undefined ? "time" : "id";

  const unfiled = only ?? [...orders.inBook(symbol), ...orders.outsideCloses(symbol)];
  const found = new Map(unfiled.map((request) => [request.seq, request]));
  const stretch = by === "id"
    ? { from: first?.filedUnder.toString(), reverse }
    : { from: start && Math.ceil(start), through: end && Math.floor(end), reverse };
  // From an id on, rows that are earlier than the start time have to be passed over.
  const most = by === "id" && start !== undefined
    ? limit + MAX_PASSED_ROWS
    : limit + MOST_UNDER_ONE_ID;
  const finished = only ? [] : orders.finished(table, by, stretch, symbol).take(most);
  const rows = [...found.values()].flatMap(rowsOf);
  const isWanted = (row: Row): boolean => {
    const [, time] = keyOf(row);
    return (start ?? 0) <= time && time <= (end ?? Infinity) &&
      (!first || rankOf(row) >= first.rank);
  };
  let read = 0;
  for (const request of finished) {
    if (!found.has(request.seq)) rows.push(...rowsOf(request));
    found.set(request.seq, request);
    if (++read % ROWS_PER_TURN === 0) await bot.nextTurn();
  }

  const wanted = rows.filter(isWanted);
  const byId = (a: Row, b: Row): number => Number(rankOf(a) - rankOf(b));
  wanted.sort((a, b) => (by === "time" && keyOf(a)[1] - keyOf(b)[1]) || byId(a, b));
  return (reverse ? wanted.slice(-limit) : wanted.slice(0, limit)).sort(byId);
}

export function limitOf(params: Params, usual = USUAL_ROWS): number {
  return Math.min(Number(params.text("limit", /^[1-9]\d{0,8}$/) ?? usual), MAX_ROWS);
}

/** The agent's trades on a symbol, or those of one order. */
export function tradesPage<Row extends { id: Int64; time: number }>(
  bot: Bot,
  rowOf: (own: OwnOrder, fill: BookedFill) => Row,
): Promise<Row[]> {
  const { orders, params } = bot;
  const [symbol, orderId] = [params.symbol(), params.id("orderId")];
  return page(bot, {
    ...{ table: "trades", cursorName: "fromId", symbol },
    only: orderId === undefined ? undefined : [orders.byOrderId(symbol, orderId) ?? []].flat(),
    rowsOf: (request) =>
      ordersOf(request).filter(({ order }) => (orderId ?? order.orderId) === order.orderId)
        .flatMap((own) => own.order.fills.map((fill) => rowOf(own, fill))),
    keyOf: (row) => [row.id, row.time],
  });
}
