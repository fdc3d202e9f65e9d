import { Routine } from "../../exchange/ports/routine.ts";
import { sequelOf } from "../../exchange/values/order.ts";
import { firstOf, type OrderRequest } from "../../recon/book/trading/order_request.ts";
import type { Verdict } from "../../recon/mod.ts";
import { isBlind } from "../clauses/limit.ts";
import { RequestError } from "../requests/request_error.ts";
import type { Submission } from "./gateway.ts";
import type { TradingSession } from "./session.ts";

const RETRY_MS = 250;
const MAY_BE_SENT = "The log has lost orders, and its sequel may be among them.";

interface Gate {
  judge(submission: Submission): { readonly verdict: Verdict };
  place(submission: Submission): Promise<unknown>;
}

/** Puts each sequel to the gate once the order before it has filled, as its agent would have. */
export class SequelPlacer {
  readonly #routine: Routine;
  readonly #placing = new Set<OrderRequest>();

  constructor(private readonly session: TradingSession, private readonly gate: Gate) {
    const { clock, journal, options } = session;
    this.#routine = new Routine(clock, () => this.#placeDue(), (error) => {
      options.onTrouble(error);
      return RETRY_MS;
    });
    journal.listen(() => journal.book.orders.sequels.anyDue && this.#routine.nudge());
    this.#routine.nudge();
  }

  /** Throws just before the record, if a sequel has been cancelled on its way there or must wait. */
  admit({ sequelTo }: Submission, verdict: Verdict): void {
    const { sequels } = this.session.journal.book.orders;
    if (sequelTo === undefined || (sequels.dueAfterOne(sequelTo) && !mustWait(verdict))) return;
    throw new RequestError("conflict", "That sequel is not to be judged now.");
  }

  stop(): Promise<void> {
    return this.#routine.stop();
  }

  #placeDue(): number {
    const { sequels } = this.session.journal.book.orders;
    for (const filled of sequels.dueAfter()) if (!this.#placing.has(filled)) this.#place(filled);
    return sequels.anyDue ? RETRY_MS : Infinity;
  }

  #place(filled: OrderRequest): void {
    const { session, gate } = this;
    const [sequelTo, intent] = [firstOf(filled).seq, sequelOf(filled.asked)];
    if (intent === undefined) return;
    const submission = { agent: filled.agent, intent, sequelTo, exact: true } as const;
    if (mustWait(gate.judge(submission).verdict)) return;
    const mayBeLost = session.journal.book.trading.lost.all().some(({ seen }) =>
      seen.symbol === intent.symbol && seen.updatedAt >= firstOf(filled).at
    );
    if (mayBeLost) return cancelSequel(session, filled, "bonded", MAY_BE_SENT);
    this.#placing.add(filled);
    gate.place(submission)
      .catch((error) => error instanceof RequestError || session.options.onTrouble(error))
      .finally(() => this.#placing.delete(filled));
  }
}

/** For an order that has filled, and whose sequel has not been judged. */
export function cancelSequel(
  { journal, stamper }: Pick<TradingSession, "journal" | "stamper">,
  filled: OrderRequest,
  by: string,
  reason?: string,
): void {
  const { seq: authorisation, mandateHash } = firstOf(filled);
  const cancelId = stamper.cancel(mandateHash, authorisation);
  journal.append({ type: "cancel", authorisation, by, reason, cancelId });
}

/** It cannot be judged or sent just now. What a line of the mandate denies is denied for good. */
function mustWait(verdict: Verdict): boolean {
  if (verdict.outcome !== "DENY") return false;
  const { breach } = verdict;
  return breach.retry === "later" && (breach.line === undefined || isBlind(breach));
}
