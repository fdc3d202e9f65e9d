import type { Bracket, MarginSetting } from "../../../exchange/values/contract.ts";
import type { LogRecord, RecordOf } from "../../records/records.ts";
import { byAsset } from "../balances.ts";

/** How long bonded's own change is remembered, for the stream's word of it. */
const REMEMBERED_MS = 60_000;
/** How long a reading may still show the setting from before it. */
const READING_LAG_MS = 15_000;

/** A change that bonded has asked for. Until it is answered, it may have been made at any time. */
interface OwnChange extends Partial<MarginSetting> {
  readonly seq: number;
  readonly agent: string;
  readonly symbol: string;
  readonly chosen: boolean;
  readonly before?: MarginSetting;
  answeredAt?: number;
}

export interface MarginSettingsState {
  hedge: boolean;
  multiAssets: boolean;
  readonly symbols: Map<string, MarginSetting>;
  readonly brackets: Map<string, readonly Bracket[]>;
  readonly chosen: Map<string, number>;
  changes: OwnChange[];
}

/** Each symbol's leverage, margin mode and brackets, and which changes of them were bonded's. */
export class MarginSettings {
  constructor(
    readonly state: MarginSettingsState = {
      ...{ hedge: false, multiAssets: false, changes: [] },
      ...{ symbols: new Map(), brackets: new Map(), chosen: new Map() },
    },
  ) {}

  of(symbol: string): MarginSetting | undefined {
    return this.state.symbols.get(symbol);
  }

  chosenBy(agent: string, symbol: string): number | undefined {
    return this.state.chosen.get(`${agent} ${symbol}`);
  }

  /** What that request has asked for, while it is recent and not refused. */
  change(seq: number): Pick<OwnChange, "agent" | "symbol" | "leverage"> | undefined {
    return this.state.changes.find((one) => one.seq === seq);
  }

  /** Whether a change was sent and not answered, so that the setting is not known. */
  isInDoubt(symbol: string, key: keyof MarginSetting): boolean {
    return this.state.changes.some((one) => one.symbol === symbol && key in one && !one.answeredAt);
  }

  /** The request that explains a value which the exchange shows, if it was never answered. */
  unansweredFor<Key extends keyof MarginSetting>(
    symbol: string,
    key: Key,
    value: MarginSetting[Key],
  ): number | undefined {
    return this.state.changes
      .findLast((one) => one.symbol === symbol && one[key] === value && !one.answeredAt)?.seq;
  }

  /** Whether a reading may show that value only because it trails bonded's own change. */
  mayBeOutdated<Key extends keyof MarginSetting>(
    symbol: string,
    key: Key,
    value: MarginSetting[Key],
    now: number,
  ): boolean {
    return this.#recent(now, READING_LAG_MS).some((one) =>
      one.symbol === symbol && key in one && (one[key] === value || one.before?.[key] === value)
    );
  }

  /** Whether a change of bonded's was still unanswered at that time. */
  wasChangingAt(symbol: string, time: number): boolean {
    return this.state.changes.some(({ answeredAt = time, ...one }) =>
      one.symbol === symbol && answeredAt >= time
    );
  }

  /** Whether bonded has lately asked for that leverage, so that the stream's word of it is no news. */
  hasAskedFor(symbol: string, leverage: number, now: number): boolean {
    return this.#recent(now).some((one) => one.symbol === symbol && one.leverage === leverage);
  }

  apply(record: LogRecord, at: number): void {
    const { state } = this;
    if (record.type === "brackets") state.brackets.set(record.symbol, record.brackets);
    else if (record.type === "configured") this.#answer(record, at);
    else if (record.type === "configure" && record.breach === undefined) this.#ask(record, at);
    else if (record.type === "margin_settings") {
      Object.assign(state, { hedge: record.hedge, multiAssets: record.multiAssets });
      for (const [symbol, found] of Object.entries(record.symbols).sort(byAsset)) {
        state.symbols.set(symbol, found);
      }
    }
  }

  #recent(now: number, withinMs = REMEMBERED_MS): OwnChange[] {
    return this.state.changes.filter(({ answeredAt = now }) => now - answeredAt < withinMs);
  }

  #ask(record: RecordOf<"configure">, at: number): void {
    const { seq, agent, symbol, leverage, mode } = record;
    const asked = { ...leverage && { leverage }, ...mode && { mode } };
    const chosen = record.for === undefined;
    const change = { seq, agent, symbol, chosen, before: this.of(symbol), ...asked };
    this.state.changes = [...this.#recent(at), change];
  }

  #answer({ request, refusal }: RecordOf<"configured">, at: number): void {
    const { state } = this;
    const change = state.changes.find(({ seq }) => seq === request);
    if (change === undefined) return;
    if (refusal !== undefined) return void state.changes.splice(state.changes.indexOf(change), 1);
    const { agent, symbol, leverage, mode, chosen } = change;
    // It also overrides any earlier change of the same thing whose answer was lost.
    for (const one of state.changes) {
      if (one.symbol === symbol && !one.mode === !mode) one.answeredAt ??= at;
    }
    const now = this.of(symbol);
    if (now) {
      state.symbols.set(symbol, { leverage: leverage ?? now.leverage, mode: mode ?? now.mode });
    }
    if (chosen && leverage) state.chosen.set(`${agent} ${symbol}`, leverage);
  }
}
