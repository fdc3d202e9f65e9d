import * as bond from "../../../console/owner/bond_operations.ts";
import { sleep } from "../../../exchange/mod.ts";
import { type FuturesStep, use } from "./futures_steps.ts";
import { owner } from "./scene.ts";
import { order, outside, price } from "./trading_steps.ts";

const ETH = "ETHUSDT";

/** An entry moves the liquidation price past the position's stop, and the owner then buys beside both. */
export const shared: FuturesStep[] = [
  use("max leverage 28x", "stop loss 3%"),
  order("allow", "BUY 1 ETHUSDT"),
  price(ETH, "2200"),
  order("allow", "BUY 0.8 ETHUSDT", { price: "2190", stopLoss: "2150" }),
  order("allow", "SELL 1 ETHUSDT", { price: "2250" }),
  owner(bond.haltForManualTrading),
  // A command is dated by an estimate of the exchange's clock.
  ({ stage }) => sleep(stage.session.clock, 1_000),
  outside(
    "fill",
    (core) => core.place({ symbol: ETH, side: "BUY", type: "MARKET", quantity: "2" }),
  ),
  (scene) => scene.causing("cancel", () => scene.stage.owner(bond.resume)),
  order("deny symbolInUse", "BUY 0.1 ETHUSDT"),
  order("allow", "SELL 0.4 ETHUSDT"),
  outside("income", (core) => core.settleFunding(ETH, "0.001")),
  use("max leverage 28x", "max loss 1_000 USD per day"),
  (scene) => scene.until("no stop", () => scene.venue.core.openAlgos().length === 0),
  outside("income", (core) => core.setPrice(ETH, "2064")),
  (scene) => scene.until("the halt", () => scene.stage.session.journal.book.halt),
  owner(bond.resume),
  order("allow", "BUY 0.1 ETHUSDT"),
];
