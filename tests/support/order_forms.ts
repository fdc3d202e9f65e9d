import assert from "node:assert/strict";
import { ANY_TYPE, botRig, symbol } from "./bot_rig.ts";
import { eventually } from "./eventually.ts";
import { mandateOf } from "./venues/spot.ts";

const WORKING = {
  ...{ symbol, workingType: "LIMIT", workingSide: "BUY", workingTimeInForce: "GTC" },
  ...{ workingPrice: "1990", workingQuantity: "0.1", workingClientOrderId: "entry" },
  ...{ pendingSide: "SELL", pendingQuantity: "0.0999", listClientOrderId: "bracket" },
};
export const OTO = {
  ...WORKING,
  pendingType: "LIMIT",
  pendingPrice: "2100",
  pendingTimeInForce: "GTC",
  pendingClientOrderId: "up",
};
export const OTOCO = {
  ...{
    ...WORKING,
    pendingAboveType: "LIMIT_MAKER",
    pendingAbovePrice: "2100",
    pendingAboveClientOrderId: "up",
  },
  ...{
    pendingBelowType: "STOP_LOSS_LIMIT",
    pendingBelowStopPrice: "1950",
    pendingBelowPrice: "1940",
  },
  ...{ pendingBelowTimeInForce: "GTC", pendingBelowClientOrderId: "down" },
};

/** On the way out it checks that nothing was taken for someone else's doing. */
export async function formsRig(clause = "", options = {}) {
  const rig = await botRig({ mandate: mandateOf(`${ANY_TYPE}\n${clause}`), ...options });
  const order = (origClientOrderId: string) =>
    rig.bot.ok("GET order", { symbol, origClientOrderId });
  return {
    ...rig,
    order,
    reaches: (id: string, status: string) =>
      eventually(async () => (await order(id)).status === status),
    moveTo(price: string) {
      rig.core.setPrice(symbol, price);
      return eventually(() => String(rig.gateway.session.market.quote(symbol).last) === price);
    },
    amend: (origClientOrderId: string, newQty: string, more = {}) =>
      rig.bot.send("PUT order/amend/keepPriority", { symbol, origClientOrderId, newQty, ...more }),
    async [Symbol.asyncDispose]() {
      await rig[Symbol.asyncDispose]();
      assert.deepEqual([rig.book.burn, rig.book.halt], [undefined, undefined]);
    },
  };
}
