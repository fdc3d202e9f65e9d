import type { OrderRequest } from "../../../recon/mod.ts";
import { isLive } from "../../trading/cancels.ts";
import { WOULD_FIRE, WOULD_TAKE } from "../../trading/filters/past_market.ts";
import type { Named } from "../binance/bot.ts";
import { cancel, cancelEach, unknownOrder } from "../binance/cancelling.ts";
import type { Route, Routes } from "../binance/endpoint.ts";
import { readList, valuesOf } from "../binance/exact_json.ts";
import type { OwnOrder } from "../binance/own_orders.ts";
import { Params, required, type Values } from "../binance/params.ts";
import {
  type AskedOrder,
  placedOrder,
  requireAllowed,
  submit,
  type Wording,
} from "../binance/placing.ts";
import { attempt, refusal, unknownOutcome } from "../binance/refusal.ts";
import { awaitsTrigger, type Bot, namedPlain, namedStop } from "./bot.ts";
import { modify, MODIFY_PARAMETERS } from "./modify.ts";
import { ORDER_PARAMETERS, readOrder, readStop, STOP_PARAMETERS } from "./order_requests.ts";
import { orderRow, stopRow } from "./reports.ts";

const MAX_PLACED_AT_ONCE = 5;
const MAX_CANCELLED_AT_ONCE = 10;
const ORDER_IDS = ["symbol", "orderId", "origClientOrderId"];
/** ccxt writes them in lower case. */
const ID_LISTS = ["orderId", "origClientOrderId"].flatMap((id) =>
  [`${id}List`, `${id}List`.toLowerCase()].map((list) => ({ id, list }))
);

export const TRADING_ROUTES: Routes<Bot> = {
  "POST /fapi/v1/order": {
    method: "order.place",
    takes: ORDER_PARAMETERS,
    places: true,
    answer: placeOrder,
  },
  "POST /fapi/v1/algoOrder": {
    method: "algoOrder.place",
    takes: STOP_PARAMETERS,
    places: true,
    answer: async (bot) => stopRow(await place(bot, readStop(bot.params, isHedged(bot)))),
  },
  "POST /fapi/v1/batchOrders": batchOf(ORDER_PARAMETERS, placeOrder),
  "PUT /fapi/v1/order": {
    method: "order.modify",
    takes: MODIFY_PARAMETERS,
    places: true,
    answer: modifyOrder,
  },
  "PUT /fapi/v1/batchOrders": batchOf(MODIFY_PARAMETERS, modifyOrder),
  "POST /fapi/v1/order/test": { takes: ORDER_PARAMETERS, answer: test },
  "DELETE /fapi/v1/order": {
    method: "order.cancel",
    takes: ORDER_IDS,
    lane: "urgent",
    answer: cancelOrder,
  },
  "DELETE /fapi/v1/algoOrder": {
    method: "algoOrder.cancel",
    takes: ["symbol", "algoId", "clientAlgoId"],
    lane: "urgent",
    answer: cancelStop,
  },
  "DELETE /fapi/v1/batchOrders": {
    takes: ["symbol", ...ID_LISTS.map(({ list }) => list)],
    lane: "urgent",
    answer: cancelBatch,
  },
  "DELETE /fapi/v1/allOpenOrders": cancellingAll((request) => !awaitsTrigger(request)),
  "DELETE /fapi/v1/algoOpenOrders": cancellingAll(awaitsTrigger),
};

const WORDING: Wording = {
  duplicate: () => refusal("duplicateId", "ClientOrderId is duplicated."),
  // With nothing to reduce it stays -2010. ccxt would take -2022 for a passing fault, and Freqtrade retry.
  kinds: new Map([
    ["balance", "lacksMargin"],
    ["budget", "lacksMargin"],
    [WOULD_FIRE, "wouldTrigger"],
    [WOULD_TAKE, "wouldTake"],
  ]),
};

function isHedged({ agents }: Bot): boolean {
  return agents.gateway.session.journal.book.ledgers.futures.hedge;
}

async function place(bot: Bot, order: AskedOrder): Promise<OwnOrder> {
  return placedOrder(bot, await submit(bot, order, WORDING), WORDING);
}

async function placeOrder(bot: Bot): Promise<object> {
  return orderRow(await place(bot, readOrder(bot.params, isHedged(bot))));
}

async function test(bot: Bot): Promise<object> {
  const order = readOrder(bot.params, isHedged(bot));
  await requireAllowed(bot, order.intent, WORDING);
  return {};
}

function modifyOrder(bot: Bot): Promise<object> {
  return modify(bot, WORDING);
}

function batchOf(takes: readonly string[], each: (bot: Bot) => Promise<object>): Route<Bot> {
  function answer(bot: Bot): Promise<object[]> {
    const orders = required("batchOrders", readList(bot.params, "batchOrders", MAX_PLACED_AT_ONCE));
    return eachAlone(bot, orders.map(valuesOf), takes, each);
  }
  return { takes: ["batchOrders"], places: true, answer };
}

function cancelBatch(bot: Bot): Promise<object[]> {
  const symbol = bot.params.symbol();
  const [items] = ID_LISTS.flatMap(({ id, list }) => {
    const ids = readList(bot.params, list, MAX_CANCELLED_AT_ONCE);
    return ids ? [ids.map((one) => valuesOf({ symbol, [id]: one }))] : [];
  });
  return eachAlone(
    bot,
    required("orderIdList' or 'origClientOrderIdList", items),
    ORDER_IDS,
    cancelOrder,
  );
}

/** Each item of a batch succeeds or fails by itself. */
function eachAlone(
  bot: Bot,
  items: Values[],
  takes: readonly string[],
  answer: (bot: Bot) => Promise<object>,
): Promise<object[]> {
  return Promise.all(
    items.map((values) =>
      attempt(async () => await answer({ ...bot, params: new Params(values, takes) }))
    ),
  );
}

async function cancelOrder(bot: Bot): Promise<object> {
  return orderRow(await cancelNamed(bot, namedPlain(bot)));
}

async function cancelStop(bot: Bot): Promise<object> {
  const named = namedStop(bot);
  if (named && !awaitsTrigger(named.request)) throw unknownOrder();
  const { algoId, clientAlgoId } = stopRow(await cancelNamed(bot, named));
  return { algoId, clientAlgoId, code: "200", msg: "success" };
}

async function cancelNamed(bot: Bot, named: Named | undefined): Promise<OwnOrder> {
  if (named === undefined || !isLive(named.request)) throw unknownOrder();
  await cancel(bot, named.request);
  const own = named.order();
  if (own === undefined) throw unknownOutcome();
  return own;
}

function cancellingAll(isInBook: (request: OrderRequest) => boolean): Route<Bot> {
  async function answer(bot: Bot): Promise<object> {
    await cancelEach(bot, bot.orders.live(bot.params.symbol()).filter(isInBook));
    return { code: 200, msg: "The operation of cancel all open order is done." };
  }
  return { takes: ["symbol"], lane: "urgent", answer };
}
