import type { Fault } from "../../../exchange/sim/mod.ts";
import type { Run } from "../world.ts";

/** Requests and replies that are to be lost. One excuses a delay from when it strikes, and not while it waits. */
export class LostReplies {
  readonly #waiting = new Set<Fault>();

  constructor(
    private readonly stage: { run: Run; simulator; promises },
    private readonly onBrokenConnection = () => {},
  ) {}

  plan(fault: Fault): void {
    const { run, simulator } = this.stage;
    run.note(`a fault waits: ${JSON.stringify(fault)}`);
    simulator.inject(fault);
    simulator.api.faults.onStrike = (struck) => this.#notice(struck);
    this.#waiting.add(fault);
  }

  end(): void {
    this.stage.simulator.clearFaults();
    this.#waiting.clear();
  }

  #notice(fault: Fault): void {
    const { promises, run } = this.stage;
    if (!this.#waiting.delete(fault)) return;
    run.note("a fault has struck");
    run.count("requests or replies lost");
    if (fault.effect === "drop" || fault.effect === "garble") this.onBrokenConnection();
    promises.heldUp();
  }
}
