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
import { closedOf, isResting, leftOf, salesOf } from "./exits.ts";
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
  const [second] = entries.filter((entry) => isUnbooked(entry) && !isLive(entry))
    .flatMap((entry) => secondStopOf(entry, holding) ?? []);
  return second && { cancel: second, reason: "Its entry has another stop." };
}

/** bonded's stop for that entry, beside one that is as large and as tight. A jump would fire both. */
function secondStopOf({ seq }: OrderRequest, holding: Holding): OrderRequest | undefined {
  const stops = holding.exits.filter((one) => one.guards === seq && isResting(one));
  const covers = (one: OrderRequest, other: OrderRequest): boolean => {
    const [level, othersLevel] = [one, other].map(({ order }) => order.intent.stopPrice);
    return one !== other && !one.cancelling && leftOf([one]).atLeast(leftOf([other])) &&
      level !== undefined && othersLevel !== undefined && isPast(level, holding, othersLevel);
  };
  return stops.findLast((stop) => yields(stop) && stops.some((one) => covers(one, stop)));
}
