import { ExchangeError, type ObservedOrder, PAGE_SIZE } from "../../../../exchange/mod.ts";
import { SPOT } from "../../../../recon/spot/assumptions.ts";
import { SPOT_CLIENT } from "../../../host/spot/client.ts";
import type { Pass } from "../../pass.ts";
import { HistoryComparison } from "../trading/compare_history.ts";
import { connecting, ordersPass, type Recheck } from "../trading/orders_pass.ts";

const FIRST_ORDER_ID = "1";
const MAX_PAGES_PER_SYMBOL = 100_000;

export const spotRecheck = connecting(SPOT_CLIENT, exchangePass);

export function exchangePass(options: Recheck): Pass {
  return ordersPass(options, { assumptions: SPOT, comparison: (look) => new SpotComparison(look) });
}

class SpotComparison extends HistoryComparison {
  readonly beyondReach = "Balances, transfers, and trading outside Spot orders, such as Convert";

  protected async *history(symbol: string): AsyncGenerator<ObservedOrder> {
    for (let pages = 0, from = FIRST_ORDER_ID; pages < MAX_PAGES_PER_SYMBOL; pages++) {
      const page = await this.look.exchange.orders(symbol, from);
      yield* page;
      const last = page[PAGE_SIZE - 1];
      if (last === undefined) return;
      from = String(BigInt(last.orderId) + 1n);
    }
    throw new ExchangeError(`The history of ${symbol} does not end.`, "refused");
  }
}
