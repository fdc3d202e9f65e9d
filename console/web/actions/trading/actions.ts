import { VENUE_WORDS } from "../../../../dsl/ast/venues.ts";
import { capitalised } from "../../../../dsl/mod.ts";
import { Decimal } from "../../../../exchange/mod.ts";
import { signed } from "../../../../exchange/values/contract.ts";
import { RequestError } from "../../../../gate/mod.ts";
import { commitmentOf } from "../../../../recon/book/trading/order_request.ts";
import {
  cancelledInWords,
  type CancelledOrder,
  cancelOrder,
  orderNamed,
  whyNotCancellable,
} from "../../../owner/trading/cancel_order.ts";
import {
  closePositions,
  type ClosePreview,
  type CloseReport,
  previewClose,
  type Remainder,
} from "../../../owner/trading/close.ts";
import { positionInWords } from "../../../report/describe_position.ts";
import { exitWords } from "../../../report/exit_words.ts";
import { saleInWords } from "../../../report/sales.ts";
import { cents, gainOrLoss, orderInWords, unitPrice } from "../../view/wording.ts";
import type { Action } from "../action.ts";

const close: Action = {
  async confirm({ agent, symbol }, { context, run }) {
    const args = { agent, symbol };
    const { positions, entries } = await run<ClosePreview>(previewClose, args);
    const sales = positions.filter(({ dust }) => !dust);
    const { book } = context.journal;
    const { sell, sold, holdings } = exitWords(book.venue);
    const lots = book.trading.positions();
    const gains = sales.flatMap(({ agent, asset, side, quantity, usd }) => {
      const lot = lots.find((one) =>
        one.agent === agent && one.asset === asset && one.side === side &&
        one.quantity.equals(quantity)
      );
      return usd && lot ? signed(usd.minus(lot.cost), side) : [];
    });
    const worths = sales.flatMap(({ usd }) => usd ?? []);
    const worth = worths.length === sales.length ? Decimal.sum(worths) : undefined;
    return {
      title: symbol ? `Close ${agent}'s ${symbol}` : "Close all positions",
      facts: [
        ["Worth now", worth ? `${cents(worth)} USD` : "No fresh price"],
        [
          "Gain, before the fees to close",
          worth ? `${gainOrLoss(Decimal.sum(gains)).text} USD` : "",
        ],
      ],
      lists: [
        { title: `${capitalised(sold)} at the market`, items: sales.map(valued) },
        { title: "Cancelled", items: entries.map(({ agent, order }) => `${agent}: ${order}`) },
        { title: "Too little to sell", items: positions.filter(({ dust }) => dust).map(valued) },
      ],
      consequence:
        `Your own ${holdings} stay. Every agent's entries are then denied until you resume.`,
      verb: `${capitalised(sell)} at the market`,
      grave: true,
      args,
    };
  },
  async perform(args, run) {
    const { done, sold, left, openEntries, unrecorded } = await run<CloseReport>(
      closePositions,
      args,
    );
    const word = [...sold, ...left].some(({ side }) => side) ? "closed" : "sold";
    const sentences = [
      !done && "The close is not finished",
      sold.length > 0
        ? `${capitalised(word)} ${sold.map(saleInWords).join("; ")}`
        : `Nothing was ${word}`,
      ...left.filter(({ dust }) => !dust).map((one) => `${valued(one)} is left. ${one.reason}`),
      ...openEntries.map(({ agent, order }) => `${agent}'s order to ${order} may still be open`),
      unrecorded ? `The log cannot be written (${unrecorded})` : !done && "The server keeps trying",
    ];
    return { done: done && !unrecorded, text: `${sentences.filter(Boolean).join(". ")}.` };
  },
};

function valued(position: Remainder): string {
  const worth = position.usd ? `worth ${cents(position.usd)} USD` : "with no fresh price";
  return `${positionInWords(position)}, ${worth}`;
}

const cancel: Action = {
  confirm({ id = "" }, { context }) {
    const request = orderNamed(context.journal, id);
    const obstacle = whyNotCancellable(request);
    if (obstacle !== undefined) throw new RequestError("conflict", obstacle);
    const { agent, intent, usd, stop } = commitmentOf(request);
    const filled = Decimal.sum(request.legs.flatMap(({ bound }) => bound?.filled ?? []));
    const { last } = context.server?.venue.trading?.gateway.session.market.quote(intent.symbol) ??
      {};
    return {
      title: `Cancel: ${orderInWords(intent)}`,
      facts: [
        ["Left", `${cents(usd)} USD`],
        ["Traded so far", filled.format(8)],
        [
          VENUE_WORDS[context.journal.book.venue].onMargin ? "Mark price" : "Last price",
          last ? unitPrice(last) : "",
        ],
        ["Placed by", agent],
      ],
      consequence: stop
        ? "This order is a stop. Its position is left without one, unless the mandate has a stop loss."
        : "What has traded stays. Nothing else is halted.",
      verb: "Cancel the order",
      grave: stop !== undefined,
      args: { id },
    };
  },
  async perform(args, run) {
    return { done: true, text: cancelledInWords(await run<CancelledOrder>(cancelOrder, args)) };
  },
};

export const TRADING_ACTIONS = { close, cancel };
