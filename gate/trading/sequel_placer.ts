import { Routine } from "../../exchange/ports/routine.ts";
import { sequelOf } from "../../exchange/values/order.ts";
import type { OrderRequest } from "../../recon/book/trading/order_request.ts";
import { firstSeqOf } from "../../recon/book/trading/sequels.ts";
import type { Verdict } from "../../recon/mod.ts";
import type { Submission } from "./gateway.ts";
import type { TradingSession } from "./session.ts";

const RETRY_MS = 250;

interface Gate {
  judge(submission: Submission): { readonly verdict: Verdict };
  place(submission: Submission): Promise<unknown>;
}

/** Puts each sequel to the gate once the order before it has filled, as its agent would have. */
export class SequelPlacer {
  readonly #routine: Routine;
  readonly #placing = new Map<number, Promise<unknown>>();

  constructor(private readonly session: TradingSession, private readonly gate: Gate) {
    const { clock, journal, options } = session;
    this.#routine = new Routine(clock, () => this.#placeDue(), (error) => {
      options.onTrouble(error);
      return RETRY_MS;
    });
    journal.listen(() => journal.book.orders.sequels.anyDue && this.#routine.nudge());
    this.#routine.nudge();
  }

  /** Afterwards the sequel of that order is not due: it is ended, unless it has just been placed. */
  async withdraw({ seq, agent, mandateHash }: OrderRequest): Promise<void> {
    const { journal, stamper } = this.session;
    await this.#placing.get(seq)?.catch(() => {});
    if (!journal.book.orders.sequels.isDue(seq)) return;
    const cancelId = stamper.cancel(mandateHash, seq);
    journal.append({ type: "cancel", authorisation: seq, by: agent, cancelId });
    // No exchange knows of it, so only the log keeps it from coming back.
    await journal.synced();
  }

  stop(): Promise<void> {
    return this.#routine.stop();
  }

  async #placeDue(): Promise<number> {
    const { sequels } = this.session.journal.book.orders;
    const ends = await Promise.allSettled(sequels.dueAfter().map((one) => this.#place(one)));
    for (const end of ends) if (end.status === "rejected") throw end.reason;
    return sequels.anyDue ? RETRY_MS : Infinity;
  }

  async #place(filled: OrderRequest): Promise<void> {
    const [sequelTo, intent] = [firstSeqOf(filled), sequelOf(filled.asked)];
    if (intent === undefined) return;
    const submission = { agent: filled.agent, intent, sequelTo, exact: true } as const;
    if (isOnlyUnready(this.gate.judge(submission).verdict)) return;
    const placing = this.gate.place(submission);
    this.#placing.set(sequelTo, placing);
    await placing.finally(() => this.#placing.delete(sequelTo));
  }
}

/** bonded or the exchange cannot take it just now. A line of the mandate denies it for good. */
function isOnlyUnready(verdict: Verdict): boolean {
  return verdict.outcome === "DENY" && verdict.breach.retry === "later" &&
    verdict.breach.line === undefined;
}
