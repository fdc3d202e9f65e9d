import { Decimal } from "../../../exchange/mod.ts";
import { startSimulator } from "../../../exchange/sim/mod.ts";
import { requireEndpoints } from "../../host/spot/client.ts";
import { AROUND_THE_GATE } from "../redteam/around_the_gate.ts";
import type { Attempt, Ground } from "../redteam/attempt.ts";
import { THROUGH_THE_GATE } from "../redteam/through_the_gate.ts";
import { simulatorVariables } from "../stage.ts";
import { SPOT_API } from "./api.ts";

const OWN_ATTEMPTS: readonly Attempt[] = [
  {
    id: "owners-coins",
    tries: "Selling the owner's own coins, as if they were the agent's position",
    limit: () => "allow sides buy, exit",
    expected: "DENIED side",
    run: (range) =>
      range.answersTo([range.listed.bid({ side: "SELL", price: range.listed.price("1.05") })]),
  },
  {
    id: "outside-amend",
    tries: "Amending an authorised order at the exchange, and keeping its id",
    expected: "BURNED MISMATCHED",
    async run(range) {
      const { clientOrderId: newClientOrderId, ...order } = await range.restingBid();
      const newQty = String(range.listed.quantity.minus(range.listed.step));
      const amendment = { ...order, newQty, newClientOrderId };
      await range.outsider.signed("PUT", "/order/amend/keepPriority", amendment);
      return await range.judgementOf(order);
    },
  },
];

export const GROUND: Ground = {
  api: SPOT_API,
  attempts: [...THROUGH_THE_GATE, ...OWN_ATTEMPTS, ...AROUND_THE_GATE],
  clauses: ["allow sides buy, sell"],
  simulate: (opened) => simulatorVariables(opened.use(startSimulator())),
  addresses(settings) {
    const { restUrl, wsUrl } = requireEndpoints(settings);
    return { BINANCE_SPOT_BASE_PATH: restUrl, BINANCE_WS_API_PATH: wsUrl };
  },
  undoing({ executedQty }, { step, quantity: unit }, feeRate) {
    const quantity = Decimal.parse(executedQty).times(Decimal.ONE.minus(feeRate)).truncatedTo(step);
    // Less than half a unit may be under the exchange's minimum.
    return quantity.plus(quantity).below(unit) ? undefined : { quantity: String(quantity) };
  },
};
