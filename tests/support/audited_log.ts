import { auditOutline } from "../../console/audit/outline.ts";
import { type Pins, planAudit } from "../../console/audit/plan_audit.ts";
import { replayPass } from "../../console/audit/replay/replay_pass.ts";
import { futuresPass } from "../../console/audit/recheck/futures/exchange_pass.ts";
import { exchangePass } from "../../console/audit/recheck/spot/exchange_pass.ts";
import type { Recheck } from "../../console/audit/recheck/trading/orders_pass.ts";
import type { Report } from "../../console/audit/report.ts";
import { renderText } from "../../console/report/text.ts";
import { verifyLog } from "../../console/audit/verify_log.ts";
import { FUTURES_CLIENT } from "../../console/host/futures/client.ts";
import { loadSettings } from "../../console/host/settings/settings.ts";
import { SPOT_CLIENT } from "../../console/host/spot/client.ts";
import { endpointsOf, openClient } from "../../console/host/trading/open_client.ts";
import { FuturesSimulator } from "../../exchange/sim/futures/mod.ts";
import type { Simulator } from "../../exchange/sim/mod.ts";
import type { VirtualClock } from "../../exchange/virtual_clock.ts";
import { type Disk, LOG_FILE } from "../../recon/mod.ts";
import { testVenue } from "./venues/mod.ts";

// deno-lint-ignore no-explicit-any -- a forger is bound by no type
export type Line = Record<string, any>;

export const logText = (disk: Disk) => new TextDecoder().decode(disk.read(LOG_FILE));

const chunksOf = (text: string) => [new TextEncoder().encode(text)];

export function replayed(text: string, pins: Pins = {}) {
  return verifyLog(chunksOf(text), planAudit(pins, { replay: replayPass() }));
}

/** What `verify` prints. */
export const printed = (report: Report) =>
  renderText(auditOutline(report, { source: "log", ordersCommand: "" }));

export const firstLine = (report: Report) => printed(report).split("\n")[0]!;

/** `verify --exchange`, with a client of its own on the virtual clock. */
export async function lookedAtAgain(
  text: string,
  { simulator, clock }: { simulator: Simulator | FuturesSimulator; clock: VirtualClock },
  { pins = {}, replay, ...options }: Partial<Recheck> & { pins?: Pins; replay?: true } = {},
) {
  const [kind, product, pass] = simulator instanceof FuturesSimulator
    ? ["futures", FUTURES_CLIENT, futuresPass] as const
    : ["binance", SPOT_CLIENT, exchangePass] as const;
  const { network, settings: variables } = (await testVenue(kind)).connect(simulator, clock);
  const settings = loadSettings(undefined, (name) => variables[name]);
  const venue = endpointsOf(product.addressIn(settings));
  const client = openClient(product, settings, network!, undefined, clock);
  const exchange = pass({ connect: () => ({ exchange: client, venue }), ...options });
  try {
    const audit = planAudit(pins, { exchange, replay: replay && replayPass() });
    return await clock.runUntil(verifyLog(chunksOf(text), audit));
  } finally {
    client.close();
    network!.close();
  }
}
