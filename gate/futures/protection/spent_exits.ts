import { Decimal } from "../../../exchange/mod.ts";
import { filledOf, type OrderRequest } from "../../../recon/book/trading/order_request.ts";
import { isLive } from "../../trading/cancels.ts";
import type { CancelStep } from "../../trading/protection/steps.ts";
import { unbookedOf } from "../../trading/protection/unbooked.ts";
import { closedOf, isResting, salesOf } from "./exits.ts";
import type { Holding } from "./holding.ts";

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
  return spent && { cancel: spent, reason: "Its entry has been closed." };
}
