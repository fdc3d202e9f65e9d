import { resume } from "../../../console/owner/bond_operations.ts";
import { placeOwnersOrder } from "../../../console/owner/trading/owners_order.ts";
import { release } from "../../../console/owner/spot/release.ts";
import { owner, reject } from "./scene.ts";
import { type SpotStep, use } from "./spot_steps.ts";
import { cancel, gap, order, outside, price } from "./trading_steps.ts";

const EVERY_TYPE = "allow types limit, market, maker, stop, oco";

/** Every kind of order that bonded places by itself, and each clause that asks for one. */
export const PROTECTION: readonly SpotStep[] = [
  use(EVERY_TYPE, "stop loss 5%", "max risk 150 USD", "max slippage 0.5%"),
  order("deny slippage", "BUY $5 ETHUSDT"),
  order("deny stopLoss", "BUY 0.0026 ETHUSDT"),
  order("allow", "BUY 1 ETHUSDT"),
  order("deny maxRisk", "BUY 0.5 ETHUSDT"),
  use(EVERY_TYPE, "stop loss 5%", "max risk 150 USD else ask"),
  order("ask maxRisk", "BUY 0.5 ETHUSDT"),
  reject,
  use(EVERY_TYPE, "stop loss 5%", "max risk 100 USD else warn"),
  order("warn maxRisk", "BUY 0.1 ETHUSDT", { price: "1920" }),
  cancel,
  use(EVERY_TYPE, "stop loss 5%", "max risk 150 USD", "max slippage 0.5%"),
  order("allow", "SELL 0.2 ETHUSDT"),
  order("allow", "SELL 0.2 ETHUSDT", { price: "2400" }),
  order("allow", "SELL 0.2 ETHUSDT", { type: "STOP_LOSS", stopPrice: "1500" }),
  order("allow", "BUY 0.1 ETHUSDT", { price: "1920" }),
  cancel,
  order("allow", "BUY 0.1 ETHUSDT", { price: "1980" }),
  price("ETHUSDT", "1970"),
  use(EVERY_TYPE, "stop loss 5% trailing", "max risk 200 USD else downsize"),
  // The agent's two sales are moved up with the stop.
  price("ETHUSDT", "2200"),
  order("downsize maxRisk", "BUY 2 ETHUSDT"),
  price("ETHUSDT", "2080"),
  order("allow", "BUY 0.2 ETHUSDT", { stopLoss: "2000", takeProfit: "2300" }),
  order("allow", "BUY 0.2 ETHUSDT", { price: "2050", stopLoss: "2020", takeProfit: "2300" }),
  gap(2, (core) => core.setPrice("ETHUSDT", "2040")),
  use(EVERY_TYPE, "stop loss 20%", "for ETHUSDT { max drawdown 0.5% from peak else close }"),
  price("ETHUSDT", "2100"),
  order("allow", "BUY 1 ETHUSDT"),
  outside("unprotected", (core) => {
    core.setBook("ETHUSDT", { levels: ["0"] });
    core.setPrice("ETHUSDT", "2030");
  }),
  outside("closed", (core) => core.setBook("ETHUSDT", { levels: ["100"] })),
  order("deny peakDrawdown", "BUY 0.1 ETHUSDT"),
  owner(resume, { resetPeak: true }),
  order("allow", "BUY 0.1 ETHUSDT"),
  owner(release, { amount: "0.04", asset: "ETH" }),
  owner(placeOwnersOrder, { side: "SELL", symbol: "ETHUSDT", quantity: "0.04" }),
  order("allow", "SELL 0.05 ETHUSDT"),
  // A stop-limit covers its coins until the market has jumped it.
  use(EVERY_TYPE, "max risk 500 USD"),
  order("allow", "BUY 0.2 ETHUSDT"),
  order("allow", "SELL 0.2 ETHUSDT", { type: "STOP_LOSS_LIMIT", stopPrice: "2000", price: "1990" }),
  order("allow", "BUY 0.1 ETHUSDT"),
  price("ETHUSDT", "1900"),
  order("deny maxRisk", "BUY 0.01 ETHUSDT"),
];
