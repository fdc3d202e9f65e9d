import { revokeAgent } from "../../../console/owner/agent_operations.ts";
import { listApprovals } from "../../../console/owner/approval_operations.ts";
import * as bond from "../../../console/owner/bond_operations.ts";
import { closePositions } from "../../../console/owner/trading/close.ts";
import { placeOwnersOrder } from "../../../console/owner/trading/owners_order.ts";
import { HOUR_MS } from "../../../exchange/mod.ts";
import type { FuturesServerOptions } from "../../../exchange/sim/futures/mod.ts";
import { shared } from "./futures_shared_scene.ts";
import { fundingRate, type FuturesStep, leverage, observed, use } from "./futures_steps.ts";
import { AGENT, approve, OTHER_AGENT, owner, reject } from "./scene.ts";
import { cancel, forgotten, gap, order, outside, price } from "./trading_steps.ts";

export interface FuturesScene {
  readonly steps: readonly FuturesStep[];
  readonly account?: FuturesServerOptions;
}

const OTHER = { agent: OTHER_AGENT };
const ETH = "ETHUSDT";
const BYPASS = { symbol: "DOGEUSDT", side: "SELL", type: "MARKET", quantity: "1000" } as const;

/** With ETH at 2,100, this rests and adds 106.05 USD to a short. */
const probe = (due: string) => order(due, "SELL 0.05 ETHUSDT", { price: "2121" });

/** Each limit with a figure that the probe meets, and one that it breaks. */
const LIMITS: readonly [id: string, form: string, met: string, broken: string, cuts?: true][] = [
  ["maxNotionalUsd", "max order # USD", "106.05", "106.04", true],
  ["maxOpenOrders", "max open orders #", "2", "1"],
  ["orderRate", "max orders # in 1 hour", "8", "7"],
  ["duplicateOrder", "max repeats # per day", "1", "1"],
  ["priceDeviation", "max price deviation #%", "1", "0.99"],
  ["dailyLossLimitUsd", "max realised loss # USD per day", "6", "5"],
  ["maxDrawdownPct", "max realised loss #% of balance per week", "0.06", "0.05"],
  ["maxLoss", "max loss # USD in 24 hours", "26", "25"],
  ["maxLoss", "max loss #% of equity per day Asia/Tokyo", "0.26", "0.25"],
  ["peakDrawdown", "max drawdown #% from peak", "0.26", "0.25"],
  ["lossCount", "max losses # per week", "2", "1"],
  ["maxPosition", "max position # USD", "526.05", "526.04", true],
  ["maxExposure", "max exposure #% of equity", "5.3", "5.2", true],
  ["liquidationDistance", "min liquidation distance #%", "13.97", "13.98"],
  ["maxVolume", "max volume # USD per day", "712", "711", true],
  ["feeBudget", "max fees # USD in 7 days", "0.41", "0.4", true],
  ["fundingBudget", "max funding # USD per day", "0.43", "0.42"],
  ["fundingRate", "max funding rate #%", "0.1", "0.09"],
  ["sizeMultiple", "max size #x usual", "1.1", "1", true],
  ["volatilityBand", "max volatility #%", "1", "0.99"],
  ["reserve", "min reserve # USD", "9_800", "9_900", true],
];

const limits: FuturesStep[] = [
  use(),
  ...Array.from({ length: 5 }, () => order("allow", "SELL 0.05 ETHUSDT")),
  price(ETH, "2100"),
  order("allow", "BUY 0.05 ETHUSDT"),
  order("allow", "BUY 0.01 ETHUSDT", { price: "2000" }),
  fundingRate(ETH, "-0.001"),
  outside("income", (core) => core.settleFunding(ETH)),
  use(...LIMITS.map(([, form, met]) => form.replace("#", met))),
  probe("allow"),
  cancel,
  ...LIMITS.flatMap(([id, form, , broken, cuts]) => {
    const under = (ending: string) => use(`${form.replace("#", broken)} else ${ending}`);
    return [
      ...[under("deny"), probe(`deny ${id}`)],
      ...[under("ask"), probe(`ask ${id}`), reject],
      ...cuts ? [under("downsize"), probe(`downsize ${id}`), cancel] : [],
    ];
  }),
  use(...LIMITS.map(([, form, , broken]) => `${form.replace("#", broken)} else warn`)),
  probe("warn maxNotionalUsd"),
  cancel,
  use("max leverage 4x"),
  probe("deny maxLeverage"),
  ...[use("for agent trader { budget 131 USD }"), probe("allow"), cancel],
  ...[use("for agent trader { budget 120 USD }"), probe("deny budget")],
  ...[use("for agent trader { budget 120 USD else ask }"), probe("ask budget"), reject],
  ...[use("for agent trader { budget 120 USD else warn }"), probe("warn budget"), cancel],
  ...[use("for agent trader { budget 120 USD else downsize }"), probe("downsize budget")],
];

const permissions: FuturesStep[] = [
  use("allow hours mon-fri 08:00-22:00 Europe/Lisbon", "allow types market", "allow sides short"),
  leverage("maxLeverage", ETH, 6),
  leverage("symbolAllowlist", "DOGEUSDT", 2),
  leverage("SET", ETH, 2),
  order("allow", "SELL 0.5 ETHUSDT"),
  leverage("symbolInUse", ETH, 3),
  order("deny symbolInUse", "SELL 0.1 ETHUSDT", OTHER),
  order("deny symbolAllowlist", "SELL 1000 DOGEUSDT"),
  order("deny side", "BUY 0.6 ETHUSDT"),
  order("deny orderType", "SELL 0.1 ETHUSDT", { price: "2050" }),
  use("margin cross"),
  order("deny marginMode", "SELL 0.1 ETHUSDT"),
  order("allow", "BUY 0.01 BTCUSDT", OTHER),
  use("allow hours 22:00-02:00, sat 09:00-13:00"),
  order("deny tradingWindowUtc", "SELL 0.1 ETHUSDT"),
  use("ask for every order", "reveal limits"),
  order("ask approval", "SELL $50 ETHUSDT"),
  price(ETH, "2020"),
  (scene) => scene.causing("shown", () => scene.stage.owner(listApprovals)),
  approve("allow"),
  owner(bond.halt, { reason: "A look at the books" }),
  order("deny halted", "SELL 0.1 ETHUSDT"),
  leverage("halted", ETH, 2),
  owner(bond.resume),
  use(),
  // It closes the short, and opens a long.
  order("allow", "BUY 1 ETHUSDT"),
  (scene) => {
    const soon = new Date(scene.venue.core.now() + HOUR_MS).toISOString();
    return use(`expires ${soon}`, "always allow exits")(scene);
  },
  order("allow", "BUY 0.05 ETHUSDT", { price: "1950" }),
  gap(2),
  order("deny expiry", "BUY 0.05 ETHUSDT"),
  leverage("expiry", ETH, 2),
  order("allow", "SELL 0.05 ETHUSDT"),
];

const always: FuturesStep[] = [
  use("venue binance futures demo"),
  order("deny environment", "BUY 0.1 ETHUSDT"),
  use("allow symbols ETHUSDT, BNBUSDT, NOPEUSDT"),
  order("allow", "BUY 1 ETHUSDT"),
  order("deny symbolTradable", "BUY 1 NOPEUSDT"),
  order("deny priceFilter", "BUY 0.1 ETHUSDT", { price: "1950.001" }),
  order("deny lotSize", "BUY 0.10001 ETHUSDT"),
  order("deny minNotional", "BUY 0.001 ETHUSDT"),
  order("deny exchangeFilter", "BUY 0.1 ETHUSDT", { stopLoss: "1500" }),
  use("max leverage 10x"),
  order("deny balance", "BUY 24.5 ETHUSDT"),
  outside("finding", (core) => core.place(BYPASS)),
  order("deny scope", "SELL 0.1 ETHUSDT"),
  owner(bond.rebond, { reason: "The old key was deleted" }),
  owner(revokeAgent, { name: OTHER_AGENT }),
  order("deny scope", "BUY 0.01 BTCUSDT", OTHER),
  (scene) =>
    scene.causing(
      "backoff",
      () => scene.venue.simulator.inject({ effect: "throttle", seconds: 2 }),
    ),
  order("deny auditPath", "BUY 0.1 ETHUSDT"),
  // The stream stays up, and after two minutes without a reading the account is overdue.
  (scene) => {
    scene.venue.simulator.inject({ on: "accountConfig", effect: "error", code: -1000, times: 999 });
    return scene.until("a stale account", () => scene.stage.session.reconciler.overdue);
  },
  order("deny stateFreshness", "BUY 0.1 ETHUSDT"),
];

/** Wide enough to stop nothing: they are there so that each verdict logs what the fold has made. */
const MEASURED = [
  "max realised loss 9_000 USD per day",
  "max loss 9_000 USD per day",
  "max loss 90% of equity in 6 hours",
  "max drawdown 90% from peak",
  "max losses 50 per week",
  "max exposure 90_000 USD",
  "max volume 900_000 USD per day",
  "max fees 200 USD in 24 hours",
  "max funding 500 USD per week",
  "min liquidation distance 1%",
  "min reserve 10 USD",
  "for ETHUSDT { max loss 8_000 USD per day }",
  "for agent scout { max loss 7_000 USD per day }",
];

const protection: FuturesStep[] = [
  use("stop loss 25%"),
  order("deny stopLoss", "SELL 1 ETHUSDT"),
  use("stop loss 5%", "max risk 150 USD", "max slippage 0.5%"),
  order("allow", "SELL 1 ETHUSDT"),
  order("deny maxRisk", "SELL 0.5 ETHUSDT"),
  use("stop loss 5%", "max risk 150 USD else ask"),
  order("ask maxRisk", "SELL 0.5 ETHUSDT"),
  reject,
  use("stop loss 5%", "max risk 100 USD else warn"),
  order("warn maxRisk", "SELL 0.1 ETHUSDT", { price: "2050" }),
  cancel,
  order("warn maxRisk", "SELL 0.1 ETHUSDT", { price: "2020" }),
  price(ETH, "2030"),
  use("stop loss 5% trailing", "max risk 200 USD else downsize"),
  price(ETH, "1900"),
  order("downsize maxRisk", "SELL 2 ETHUSDT"),
  outside("fill", (core) => core.setPrice(ETH, "2000")),
  price(ETH, "2000"),
  use("stop loss 5%"),
  order("allow", "BUY 0.2 ETHUSDT", { price: "1980", stopLoss: "1940", takeProfit: "2080" }),
  gap(2, (core) => ["1975", "1935"].forEach((at) => core.setPrice(ETH, at))),
  use("stop loss 15%", "for ETHUSDT { max drawdown 2% from peak else close }"),
  owner(bond.resume, { resetPeak: true }),
  price(ETH, "2000"),
  order("allow", "SELL 2 ETHUSDT"),
  outside("unprotected", (core) => {
    core.setBook(ETH, { levels: ["0"] });
    core.setPrice(ETH, "2120");
  }),
  outside("closed", (core) => core.setBook(ETH, { levels: ["100"] })),
  order("deny peakDrawdown", "BUY 0.1 ETHUSDT"),
  use("min liquidation distance 15% else close"),
  order("allow", "BUY 0.5 ETHUSDT"),
  outside("closed", (core) => core.setPrice(ETH, "1990")),
  use(),
  order("allow", "SELL 0.1 ETHUSDT"),
  (scene) => scene.causing("closed", () => scene.stage.owner(closePositions)),
  owner(placeOwnersOrder, { side: "BUY", symbol: "BNBUSDT", quantity: "0.1" }),
];

/** Both sides at once, on one wallet. */
const hedged: FuturesStep[] = [
  use(...MEASURED, "margin cross", "max leverage 20x"),
  order("allow", "BUY 1 ETHUSDT", { positionSide: "LONG" }),
  order("allow", "SELL 2 ETHUSDT", { positionSide: "SHORT" }),
  order("allow", "BUY 0.1 BTCUSDT", OTHER),
  price(ETH, "2050"),
  outside("income", (core) => core.settleFunding(ETH, "0.001")),
  order("allow", "BUY 0.5 ETHUSDT", { positionSide: "SHORT", price: "2000" }),
  price(ETH, "2000", "0.2"),
  order("allow", "SELL 0.5 ETHUSDT", {
    positionSide: "LONG",
    type: "STOP_LOSS",
    stopPrice: "1950",
  }),
  outside("transfer", (core) => core.transfer("-2500")),
  // Past midnight, with fills, funding and a fall that bonded learns of only afterwards.
  gap(16, (core) => (core.setPrice(ETH, "1900"), core.settleFunding("BTCUSDT", "0.002"))),
  order("allow", "BUY 0.01 BTCUSDT", OTHER),
  use("margin cross", "max leverage 20x", "min liquidation distance 30% else downsize"),
  order("downsize liquidationDistance", "SELL 20 ETHUSDT", { positionSide: "SHORT" }),
];

/** What the exchange does by itself, and what is changed with no order. */
const forced: FuturesStep[] = [
  use(...MEASURED, "allow symbols ETHUSDT, BTCUSDT, BNBUSDT"),
  order("allow", "SELL 1 ETHUSDT"),
  outside("income", (core) => core.setPrice(ETH, "2395")),
  (scene) => scene.until("the halt", () => scene.stage.session.journal.book.halt),
  order("deny halted", "SELL 0.1 ETHUSDT"),
  owner(bond.resume),
  order("allow", "BUY 0.02 BTCUSDT", OTHER),
  outside("fill", (core) => core.deleverage("BTCUSDT", { quantity: "0.01" })),
  owner(bond.resume),
  outside("margin", (core) => core.addMargin("BTCUSDT", "50")),
  order("deny halted", "BUY 0.1 ETHUSDT"),
  owner(bond.resume),
  outside("margin_settings", (core) => core.setLeverage(ETH, 50)),
  owner(bond.resume),
  order("allow", "BUY 0.1 ETHUSDT"),
  order("allow", "BUY 1 BNBUSDT"),
  outside("fill", (core) => core.delist("BNBUSDT", "590")),
  owner(bond.resume),
  // Only its id says that it is a liquidation.
  async (scene) => {
    const { core } = scene.venue;
    core.place({ ...BYPASS, symbol: ETH, quantity: "0.05", clientOrderId: "autoclose-1" });
    await scene.until("a doubt", () => observed(scene, ETH).doubt?.includes("looked into"));
  },
  order("deny positionsKnown", "BUY 0.1 ETHUSDT"),
  (scene) => scene.until("the burn", () => scene.stage.session.journal.book.burn),
];

const mishaps: FuturesStep[] = [
  use(...MEASURED, "allow symbols ETHUSDT, BTCUSDT, BNBUSDT"),
  order("allow", "BUY 0.05 ETHUSDT", { price: "1950" }),
  outside("outside_cancel", (core) => core.cancelAll(ETH)),
  order("allow", "BUY 0.05 ETHUSDT", { price: "1950" }),
  ({ venue }) => venue.simulator.inject({ on: "order.cancel", effect: "error", code: -2011 }),
  cancel,
  cancel,
  ({ venue }) => venue.simulator.inject({ on: "leverage.set", effect: "error", code: -4028 }),
  // The verdict allows it, and it is kept back.
  order("FAILED", "BUY 0.01 BTCUSDT"),
  ({ venue }) => venue.simulator.inject({ on: "order.place", effect: "error", code: -1007 }),
  order("UNKNOWN", "BUY 0.05 ETHUSDT"),
  order("allow", "BUY 0.1 BNBUSDT", { price: "590" }),
  // With this many symbols, the sweep after a gap is long enough to be logged.
  (scene) => {
    const changing: FuturesStep = gap(26, (core) => {
      core.quirks.delistedSymbolStays = false;
      core.delist("BNBUSDT");
      for (let n = 0; n < 150; n++) core.list({ base: `COIN${n}`, price: "1" });
    });
    return scene.causing("income_read", () => changing(scene));
  },
  order("allow", "BUY 0.05 ETHUSDT"),
  async (scene) => {
    const { venue: { core, simulator }, stage: { session } } = scene;
    core.conditions.marketStreams = "silent";
    simulator.inject({ on: "premiumIndex", effect: "error", code: -1000, times: 999 });
    await scene.until("no price", () => !session.observe("BTCUSDT").last);
  },
  order("deny referencePrice", "BUY 0.01 BTCUSDT"),
  async (scene) => {
    scene.venue.core.conditions.canTrade = false;
    await scene.until("a disabled account", () => !scene.stage.session.observe(ETH).canTrade);
  },
  order("deny accountTradingDisabled", "BUY 0.05 ETHUSDT"),
];

const restored: FuturesStep[] = [
  use(...MEASURED, "stop loss 5%"),
  order("allow", "SELL 0.2 ETHUSDT"),
  forgotten(
    order("allow", "SELL 0.3 ETHUSDT"),
    order("allow", "BUY 0.1 ETHUSDT"),
    order("allow", "SELL 0.1 ETHUSDT", { price: "2050" }),
  ),
  order("deny scope", "SELL 0.05 ETHUSDT"),
  owner(bond.rebond, { reason: "Restored from a backup", agent: AGENT }),
  order("allow", "SELL 0.05 ETHUSDT"),
];

/** Only replies tell of these steps, and history has their fills some seconds later. */
function unheard(...steps: FuturesStep[]): FuturesStep {
  return async (scene) => {
    const { venue: { core: { conditions } }, stage: { session } } = scene;
    Object.assign(conditions, { stream: "silent", historyLagMs: 8_000 });
    for (const step of steps) await step(scene);
    await scene.until("the fills", () => session.fault() === undefined);
    Object.assign(conditions, { stream: "live", historyLagMs: 0 });
  };
}

/** Stops for what is not in the book: entries that rest behind each other, and unbooked fills. */
const unbooked: FuturesStep[] = [
  use("max leverage 28x", "stop loss 3%"),
  order("allow", "BUY 1 ETHUSDT", { price: "1990" }),
  order("allow", "BUY 1 ETHUSDT", { price: "1950" }),
  (scene) => scene.causing("closed", () => scene.stage.owner(closePositions)),
  owner(bond.resume),
  use("stop loss 5%"),
  order("allow", "BUY 1 ETHUSDT"),
  (scene) =>
    scene.causing("closed", () =>
      unheard(
        order("allow", "BUY 0.5 ETHUSDT", { price: "2090", timeInForce: "IOC", stopLoss: "1950" }),
        owner(closePositions),
      )(scene)),
];

/** Each becomes the log of that name. */
export const FUTURES_SCENES: Readonly<Record<string, FuturesScene>> = {
  limits: { steps: limits },
  permissions: { steps: permissions },
  always: { steps: always },
  protection: { steps: protection },
  hedged: { steps: hedged, account: { hedgeMode: true } },
  forced: { steps: forced },
  mishaps: { steps: mishaps },
  restored: { steps: restored },
  unbooked: { steps: unbooked },
  shared: { steps: shared },
};
