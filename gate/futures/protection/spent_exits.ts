import { Decimal } from "../../../exchange/mod.ts";
import {
  filledOf,
  isUnbooked,
  type OrderRequest,
  yields,
} from "../../../recon/book/trading/order_request.ts";
import { isLive } from "../../trading/cancels.ts";
import type { CancelStep } from "../../trading/protection/steps.ts";
import { unbookedOf } from "../../trading/protection/unbooked.ts";
import { closedOf, isResting, leftOf, openOf, salesOf } from "./exits.ts";
import type { Holding } from "./holding.ts";
import { isPast } from "./own_stops.ts";

/** Once one exit has closed all of an entry, another would close what was held before it. */
export function spentExit(holding: Holding): CancelStep | undefined {
  const { entries, exits, owed, ledger } = holding;
  if (!ledger.rules.closesEntriesOnce) return undefined;
  const isClosed = (entry: OrderRequest): boolean => {
    const closed = Decimal.sum(salesOf(entry, holding).map(unbookedOf)).plus(
      closedOf(entry, holding),
    );
    return !isLive(entry) && closed.isPositive() && closed.atLeast(filledOf(entry));
  };
  const closed = [...entries, ...owed].filter(isClosed).map(({ seq }) => seq);
  const spent = [...exits.filter(isResting), ...owed].find(({ guards = -1 }) =>
    closed.includes(guards)
  );
  if (spent !== undefined) return { cancel: spent, reason: "Its entry has been closed." };
  if (!ledger.rules.keepsOneSureStop) return undefined;
  const [second] = entries.filter((entry) => isUnbooked(entry) && !isLive(entry))
    .flatMap((entry) => secondStopOf(entry, holding) ?? []);
  return second && { cancel: second, reason: "Its entry has another stop." };
}

/** bonded's stop for that entry, where others as tight are for all of it. A jump would fire both. */
function secondStopOf(entry: OrderRequest, holding: Holding): OrderRequest | undefined {
  const stops = holding.exits.filter((one) => one.guards === entry.seq && isResting(one));
  const isAsTight = (one: OrderRequest, other: OrderRequest): boolean => {
    const [level, othersLevel] = [one, other].map(({ order }) => order.intent.stopPrice);
    return one !== other && !one.cancelling &&
      level !== undefined && othersLevel !== undefined && isPast(level, holding, othersLevel);
  };
  return stops.findLast((stop) =>
    yields(stop) &&
    leftOf(stops.filter((one) => isAsTight(one, stop))).atLeast(openOf(entry, holding))
  );
}
