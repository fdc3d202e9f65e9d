import { legsOf } from "../../exchange/mod.ts";
import { isBondeds, type OrderRequest } from "../../recon/book/trading/order_request.ts";
import { Intake, MarketWatch } from "../../recon/spot/assumptions.ts";
import { Reconciler } from "../../recon/spot/reconciler.ts";
import { type OrderExtras, type SessionOptions, TradingSession } from "../trading/session.ts";
import { permittedOn } from "./sellable.ts";

export class Session extends TradingSession {
  readonly intake: Intake;
  readonly reconciler: Reconciler;
  readonly marketWatch: MarketWatch;

  constructor(options: SessionOptions, onPrices: () => void) {
    super(options);
    this.intake = new Intake(this.parts);
    const parts = { ...this.parts, intake: this.intake };
    this.reconciler = new Reconciler(parts, options);
    this.marketWatch = new MarketWatch(parts, onPrices);
  }

  aboutOrder(request: OrderRequest): OrderExtras {
    const { agent, order: { intent: { symbol } } } = request;
    return { notes: protectionOf(request), fields: permittedOn(this, agent, symbol) };
  }
}

function protectionOf(request: OrderRequest): string[] {
  const { order, legs } = request;
  if (isBondeds(request)) {
    return ["bonded placed it for your position. Your coins stay yours to sell."];
  }
  if (order.legs && order.intent.type === "MARKET") {
    return ["The mandate limits slippage, so it was sent as an IOC limit order."];
  }
  const [asked, carried] = [order.intent.stopLoss, order.carries?.legs?.at(-1)?.stopPrice];
  if (asked && carried?.above(asked)) return ["Its stop was tightened to the mandate's."];
  if (!order.legs) return [];
  const fired = legs.at(-1)?.bound?.filled.isPositive();
  if (order.legs.length > legsOf(order.intent).length) {
    return [
      fired ? "The mandate's stop has sold its coins." : "The mandate's stop rests beside it.",
    ];
  }
  return ["It was sent as a market stop that is no looser than the mandate's."];
}
