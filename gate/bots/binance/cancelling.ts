import { isFinal, nextOf } from "../../../exchange/values/order.ts";
import { firstOf } from "../../../recon/book/trading/order_request.ts";
import type { OrderRequest } from "../../../recon/mod.ts";
import { isLive } from "../../trading/cancels.ts";
import { cancelSequel } from "../../trading/sequel_placer.ts";
import type { Bot } from "./bot.ts";
import { stampOf } from "./own_orders.ts";
import { attempt, passedOn, Refusal, refusal, unknownOutcome } from "./refusal.ts";

export async function cancel(bot: Bot, request: OrderRequest): Promise<void> {
  const { session, session: { journal } } = bot.agents.gateway;
  const filled = request.asked.sequel &&
    journal.book.orders.sequels.awaitedAfter().find((one) => firstOf(one).seq === request.seq);
  if (!filled) return await cancelSent(bot, request);
  cancelSequel(session, filled, bot.agent);
  // No exchange knows of it, so only the log keeps it from coming back.
  await journal.synced().catch(() => Promise.reject(unknownOutcome()));
}

async function cancelSent({ agent, agents, orders }: Bot, request: OrderRequest): Promise<void> {
  const stamp = stampOf(request);
  const { status, code, orderStatus = "", explanation } = await agents.cancel(
    agent,
    stamp,
    request.asked.symbol,
  );
  if (status === "CANCELLED") return;
  if (code !== undefined) throw passedOn(code, explanation, "cancelRejected");
  // The order that follows a fill may be on its way, so the list is not over.
  const hasEnded = isFinal(orderStatus) && !nextOf(request.asked);
  throw hasEnded || !isLive(orders.afresh(request)) ? unknownOrder() : unknownOutcome();
}

/** Gives those that it has ended, and fails if any may still be open. */
export async function cancelEach(bot: Bot, requests: OrderRequest[]): Promise<OrderRequest[]> {
  const ends = await Promise.all(
    requests.map(async (request) => {
      const end = await attempt(() => cancel(bot, request));
      return { request: bot.orders.afresh(request), end };
    }),
  );
  const stuck = ends.find(({ request, end }) => end instanceof Refusal && isLive(request));
  if (stuck !== undefined) throw stuck.end;
  return ends.filter(({ end }) => !(end instanceof Refusal)).map(({ request }) => request);
}

export function unknownOrder(): Refusal {
  return refusal("cancelRejected", "Unknown order sent.");
}
