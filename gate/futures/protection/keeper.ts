import {
  isUnbooked,
  type OrderRequest,
  yields,
} from "../../../recon/book/trading/order_request.ts";
import { isLive } from "../../trading/cancels.ts";
import { Keeper } from "../../trading/protection/keeper.ts";
import type { Outlook, ProtectionStep } from "../../trading/protection/steps.ts";
import { NOT_BOOKED } from "../../trading/protection/unbooked.ts";
import type { FuturesSession } from "../session.ts";
import { entryPrices } from "./entry_prices.ts";
import { isResting, leftOf } from "./exits.ts";
import { type Holder, type Holding, holdingOf } from "./holding.ts";
import { marketOf } from "./market_of.ts";
import { isPastStop, nextStep } from "./next_step.ts";
import { entriesToGuard, entryStop, guardsOf } from "./own_stops.ts";
import { isOverdue, reportedQuantity } from "./unbooked.ts";

export class FuturesKeeper extends Keeper<Holding> {
  declare protected readonly session: FuturesSession;

  protected see(): { holding: Holding; outlook: Outlook } {
    const { journal, intake } = this.session;
    const holding = holdingOf(journal.book.ledgers.futures, this.holder as Holder);
    const { asset, entries } = holding;
    const [now, market] = [journal.now(), marketOf(this.session, asset)];
    if (market === undefined) return { holding, outlook: { now, markets: {} } };
    const late = entries.some((entry) => isOverdue(entry, now)) &&
      { enteredAt: entryPrices(this.session, entries, market.last) };
    const markets = { [asset]: { ...market, ...late } };
    return {
      holding,
      outlook: { now, markets, ...intake.hasDoubtOn(asset) && { mayBeGone: true } },
    };
  }

  protected exitsOf({ exits }: Holding): readonly OrderRequest[] {
    return exits;
  }

  protected nextStep(holding: Holding, outlook: Outlook): ProtectionStep | undefined {
    return nextStep(holding, outlook);
  }

  protected isPastStop(holding: Holding, { markets }: Outlook): boolean {
    const market = markets[holding.asset];
    return market !== undefined && isPastStop(holding, market);
  }

  /** The exchange takes any order that only reduces, so nothing is dust. */
  protected hasMoreThanDust({ quantity }: Holding): boolean {
    return quantity.isPositive();
  }

  protected whyExposed(holding: Holding, outlook: Outlook): string | undefined {
    const { asset, quantity, rule, closing, ledger: { protection } } = holding;
    const market = outlook.markets[asset];
    const isOpen = reportedQuantity(holding).isPositive();
    const selling = (quantity.isPositive() || isOpen) &&
      (closing !== undefined || this.isPastStop(holding, outlook));
    const refusal = holding.owed.find(({ order }) => order.exit && order.intent.stopPrice)?.ending
      ?.message;
    if (!selling && refusal) return `The agent's own stop is not in place: ${refusal}`;
    const answered = {
      ...holding,
      exits: holding.exits.filter(({ state }) => state !== "unknown"),
    };
    const isBare = (entry: OrderRequest): boolean =>
      isOpen && isOverdue(entry, outlook.now) &&
      (!market || entryStop(entry, answered, market) !== undefined);
    const lacks = rule && (lacksStop(holding) || holding.entries.some(isBare));
    if (!selling && (!lacks || protection.isLeftToOwner(holding))) return undefined;
    const why = protection.isLeftToOwner(holding)
      ? protection.whyLeftToOwner(asset)
      : market === undefined
      ? `the exchange is not trading ${asset}`
      : selling && holding.exits.some(isUnbooked)
      ? NOT_BOOKED
      : this.faultOf(selling ? "sale" : "stop") ??
        (market.stale ? "there is no fresh price" : this.whyWaiting);
    return `${selling ? "It has not been closed" : "It has no stop"}: ${why}`;
  }
}

function lacksStop(holding: Holding): boolean {
  const stops = holding.exits.filter((one) => yields(one) && isResting(one));
  // One that has ended is in the book only for its fills, and is judged by `entryStop`.
  const guarded = (entry: OrderRequest): boolean =>
    !isLive(entry) ||
    leftOf(guardsOf(entry, holding).filter(isResting)).atLeast(leftOf([entry]));
  return leftOf(stops.filter(({ guards }) => guards === undefined)).below(holding.quantity) ||
    !entriesToGuard(holding).every(guarded);
}
