import { forceNamedBy } from "../../../exchange/binance/futures/order_reports.ts";
import { requireOrder } from "../binance/bot.ts";
import type { Routes } from "../binance/endpoint.ts";
import { isOpen, ordersOf, type OwnOrder } from "../binance/own_orders.ts";
import { page, PAGING, tradesPage } from "../binance/page.ts";
import { SYMBOL } from "../binance/params.ts";
import { refusal } from "../binance/refusal.ts";
import { type Bot, isPlain, isStop, namedPlain, namedStop } from "./bot.ts";
import { incomePage } from "./income.ts";
import { orderRow, stopRow, tradeRow } from "./reports.ts";

const ORDER_IDS = ["symbol", "orderId", "origClientOrderId"];

/** All are answered from the book and the archive, and cost no request weight. */
export const QUERY_ROUTES: Routes<Bot> = {
  "GET /fapi/v1/order": {
    method: "order.status",
    takes: ORDER_IDS,
    answer: async (bot) => orderRow(await requireOrder(bot, namedPlain(bot))),
  },
  "GET /fapi/v1/openOrder": { takes: ORDER_IDS, answer: openOrder },
  "GET /fapi/v1/algoOrder": {
    takes: ["symbol", "algoId", "clientAlgoId"],
    answer: async (bot) => stopRow(await requireOrder(bot, namedStop(bot))),
  },
  "GET /fapi/v1/openOrders": {
    takes: ["symbol"],
    answer: (bot) => openOnes(bot).filter(isPlain).map(orderRow),
  },
  "GET /fapi/v1/openAlgoOrders": { takes: ["symbol", "algoType", "algoId"], answer: openStops },
  "GET /fapi/v1/allOrders": {
    takes: ["symbol", "orderId", ...PAGING],
    searches: true,
    answer: (bot) =>
      page(bot, {
        ...{ table: "orders", cursorName: "orderId", symbol: bot.params.symbol() },
        rowsOf: (request) => ordersOf(request).filter(isPlain).map(orderRow),
        keyOf: (row) => [row.orderId, row.updateTime],
      }),
  },
  "GET /fapi/v1/allAlgoOrders": {
    takes: ["symbol", "algoId", ...PAGING],
    searches: true,
    answer: (bot) =>
      page(bot, {
        ...{ table: "stops", cursorName: "algoId", symbol: bot.params.symbol() },
        rowsOf: (request) => ordersOf(request).filter(isStop).map(stopRow),
        keyOf: (row) => [row.algoId, row.updateTime],
      }),
  },
  "GET /fapi/v1/forceOrders": {
    takes: ["symbol", "autoCloseType", ...PAGING],
    searches: true,
    answer: forcedOrders,
  },
  "GET /fapi/v1/userTrades": {
    takes: ["symbol", "orderId", "fromId", ...PAGING],
    searches: true,
    answer: (bot) => tradesPage(bot, tradeRow),
  },
  "GET /fapi/v1/income": {
    takes: ["symbol", "incomeType", "page", ...PAGING],
    searches: true,
    answer: incomePage,
  },
};

function openOnes({ orders, params }: Bot): OwnOrder[] {
  return orders.live(params.text("symbol", SYMBOL)).flatMap(ordersOf).filter(isOpen);
}

async function openOrder(bot: Bot): Promise<object> {
  const own = await requireOrder(bot, namedPlain(bot));
  if (isOpen(own)) return orderRow(own);
  throw refusal("noSuchOrder", "Order does not exist.");
}

function forcedOrders(bot: Bot): Promise<object[]> {
  const { orders, params } = bot;
  const kind = params.text("autoCloseType", /^(LIQUIDATION|ADL)$/);
  const kinds = kind === undefined ? ["LIQUIDATION", "ADL"] : [kind];
  const isAsked = ({ order: { origin, clientOrderId } }: OwnOrder): boolean =>
    origin === "forced" && kinds.includes(forceNamedBy(clientOrderId));
  return page(bot, {
    ...{ table: "orders", cursorName: "orderId" },
    only: orders.outsideCloses(params.text("symbol", SYMBOL)),
    rowsOf: (request) => ordersOf(request).filter(isAsked).map(orderRow),
    keyOf: (row) => [row.orderId, row.updateTime],
  });
}

function openStops(bot: Bot): object[] {
  const only = bot.params.id("algoId");
  return openOnes(bot).filter(isStop).map(stopRow)
    .filter(({ algoId }) => (only ?? `${algoId}`) === `${algoId}`);
}
