import { DAY_MS } from "../../protection/oracle/loss_watch.ts";
import { CRUMB } from "../../protection/oracle/oracle.ts";
import type { Served } from "../../stage.ts";
import { amount, coinOf } from "../contracts.ts";
import type { Stage } from "../stage.ts";
import { idOf } from "./orders.ts";

const CENT = 0.01;

/** The first way in which the book, or a figure that the gate reads, is not the ledger's. */
export function bookDifference(stage: Stage, { book, gateway }: Served): string | undefined {
  const { core, ledger, oracle, promises, run, terms } = stage;
  const portfolio = gateway.portfolio();
  const listed = (rows: string[]) => rows.sort().join();
  const lists = {
    "the open orders are": [
      book.orders.unclosed().map(({ terms, orderId }) => `${terms.symbol} ${orderId}`),
      [...core.openOrders(), ...core.openAlgos()].map((one) => `${one.symbol} ${idOf(one)}`),
    ],
    "the positions are": [
      book.trading.netPositions().map(({ symbol, side, quantity }) =>
        `${symbol} ${side === "LONG" ? "" : "-"}${quantity}`
      ),
      core.positions().map(({ symbol, amount }) => `${symbol} ${amount}`),
    ],
    ...!oracle.isMeddledWith && {
      "the agents have": [
        book.trading.positions().map(({ agent, asset, side, quantity }) =>
          `${agent} ${coinOf(asset)} ${side === "LONG" ? 1 : -1} ${amount(quantity).toFixed(3)}`
        ),
        ledger.positions.filter(({ quantity }) => quantity > CRUMB)
          .map(({ agent, coin, way, quantity }) =>
            `${agent} ${coin} ${way} ${quantity.toFixed(3)}`
          ),
      ],
    },
  };
  for (const [what, both] of Object.entries(lists)) {
    const [booked, true_] = both.map(listed);
    if (booked !== true_) return `book equal to account: ${what} [${booked}], not [${true_}]`;
  }
  const today = core.now() - core.now() % DAY_MS;
  oracle.limits.review();
  const figures = {
    wallet: [book.balances.total("USDT"), amount(core.wallet)],
    equity: [portfolio.equity(), Math.max(amount(core.equity), 0)],
    ...!oracle.isMeddledWith && {
      "whole gain": [portfolio.gainSince(0), ledger.equity() - terms.dollars],
      "day's gain": [
        portfolio.gainSince(today),
        ledger.equity() - promises.openingEquity,
        oracle.limits.midnightDoubt,
      ],
    },
  };
  for (const [what, [shown, true_, doubt = 0]] of Object.entries(figures)) {
    if (Math.abs(amount(shown) - true_) <= CENT + doubt) continue;
    return `true figures: the ${what} is ${shown}, not ${true_.toFixed(4)}`;
  }
  run.count("times that the book was equal to the ledger");
}
