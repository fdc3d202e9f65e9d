import { type Denied, denied } from "../requests/denial.ts";
import { NO_MANDATE } from "../verdict/decide.ts";
import { configure } from "./configure.ts";
import { FuturesGateway } from "./gateway.ts";
import { whyNotLeverage } from "./leverage.ts";

export type LeverageReply =
  | Denied
  | {
    readonly status: "SET" | "FAILED";
    readonly symbol: string;
    readonly leverage: number;
    readonly explanation: string;
  };

/** Judges, logs and sets it. From then on the agent's entries on that symbol are made at it. */
export async function setLeverage(
  gateway: FuturesGateway,
  asked: { agent: string; symbol: string; leverage: number },
): Promise<LeverageReply> {
  const { session, session: { journal } } = gateway;
  const { agent, symbol, leverage } = asked;
  await session.warmed();
  // A change from outside must be found before this one writes over it.
  await Promise.all([session.readFor(symbol), session.reconciler.accountWatch.checkSettings()]);
  const reply = Promise.withResolvers<LeverageReply>();
  await gateway.configureInTurn(symbol, async () => {
    const { mandate, hash: mandateHash } = journal.book.authority.adopted ?? {};
    if (mandate === undefined) {
      return reply.resolve(
        denied(NO_MANDATE.verdict.breach, NO_MANDATE.explanation.agent, mandate),
      );
    }
    const fault = session.fault();
    if (fault !== undefined) {
      const breach = { clause: "auditPath", observed: fault, retry: "later" } as const;
      return reply.resolve(
        denied(breach, `Denied: nothing can be sent just now (${fault}).`, mandate),
      );
    }
    const change = { agent, symbol, leverage, mandateHash };
    const objection = whyNotLeverage(mandate, journal.book.ledgers.futures, {
      ...asked,
      now: journal.now(),
    });
    if (objection !== undefined) {
      const { breach } = objection;
      const explanation = `Refused ${leverage}x on ${symbol}: ${objection.owner()}.`;
      const { seq } = journal.append({ type: "configure", ...change, breach, explanation });
      await journal.synced().catch(() => {});
      return reply.resolve(denied(breach, `Denied: ${objection.agent()}.`, mandate, seq));
    }
    const why = await configure(session, {
      ...change,
      explanation: `Allowed ${leverage}x on ${symbol}.`,
    });
    const explanation = why === undefined
      ? `Your entries on ${symbol} are made at ${leverage}x.`
      : `It was not set: ${why} Asking again is safe.`;
    reply.resolve({ status: why === undefined ? "SET" : "FAILED", symbol, leverage, explanation });
  });
  return await reply.promise;
}
