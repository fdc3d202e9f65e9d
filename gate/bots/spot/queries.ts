import { SPOT_ORDER_IDS } from "../../../recon/book/trading/sequel_view.ts";
import type { OrderRequest } from "../../../recon/mod.ts";
import type { Routes } from "../binance/endpoint.ts";
import { namedOrder, requireOrder, requireSettled } from "../binance/bot.ts";
import { isList, isOpen, ordersOf } from "../binance/own_orders.ts";
import { page, PAGING, tradesPage } from "../binance/page.ts";
import { SYMBOL } from "../binance/params.ts";
import { refusal } from "../binance/refusal.ts";
import { type Bot, namedList } from "./bot.ts";
import { listReport, orderRow, tradeRow } from "./reports.ts";

/** All are answered from the book and the archive, and cost no request weight. */
export const QUERY_ROUTES: Routes<Bot> = {
  "GET /api/v3/order": {
    method: "order.status",
    takes: ["symbol", "orderId", "origClientOrderId"],
    answer: async (bot) =>
      orderRow(await requireOrder(bot, namedOrder(bot, "orderId", "origClientOrderId"))),
  },
  "GET /api/v3/orderList": {
    method: "orderList.status",
    takes: ["orderListId", "origClientOrderId"],
    answer: orderList,
  },
  "GET /api/v3/openOrders": {
    method: "openOrders.status",
    takes: ["symbol"],
    answer: ({ orders, params }) =>
      orders.live(params.text("symbol", SYMBOL)).flatMap(ordersOf).filter(isOpen).map(orderRow),
  },
  "GET /api/v3/openOrderList": {
    method: "openOrderLists.status",
    takes: [],
    answer: ({ orders }) => orders.live().filter(isList).flatMap(listRows),
  },
  "GET /api/v3/allOrders": {
    method: "allOrders",
    takes: ["symbol", "orderId", ...PAGING],
    searches: true,
    answer: (bot) =>
      page(bot, {
        ...{ table: "orders", cursorName: "orderId", symbol: bot.params.symbol() },
        rowsOf: (request) => ordersOf(request).map(orderRow),
        keyOf: (row) => [row.orderId, row.updateTime],
        ids: SPOT_ORDER_IDS,
      }),
  },
  "GET /api/v3/allOrderList": {
    method: "allOrderLists",
    takes: ["fromId", ...PAGING],
    searches: true,
    answer: (bot) =>
      page(bot, {
        ...{ table: "lists", cursorName: "fromId" },
        rowsOf: (request) => isList(request) ? listRows(request) : [],
        keyOf: (row) => [row.orderListId, row.transactionTime],
      }),
  },
  "GET /api/v3/myTrades": {
    method: "myTrades",
    takes: ["symbol", "orderId", "fromId", ...PAGING],
    searches: true,
    answer: (bot) => tradesPage(bot, tradeRow),
  },
};

async function orderList(bot: Bot): Promise<object> {
  const request = namedList(bot, "origClientOrderId");
  if (request !== undefined) await requireSettled(bot, request);
  const [report] = request === undefined ? [] : listRows(bot.orders.afresh(request));
  if (report === undefined) throw refusal("noSuchOrder", "Order list does not exist.");
  return report;
}

/** Nothing for a list that the exchange never had. */
function listRows(request: OrderRequest): ReturnType<typeof listReport>[] {
  return ordersOf(request).length > 0 ? [listReport(request)] : [];
}
