import { VENUE_WORDS } from "../../dsl/ast/venues.ts";
import { OWNER } from "../../recon/book/trading/order_request.ts";
import { bearerToken, HttpRefusal, jsonResponse, type Mount } from "../../gate/http/mod.ts";
import { RequestError } from "../../gate/mod.ts";
import { sameSecret } from "../../gate/requests/credentials.ts";
import type { Serving } from "../owner/context.ts";
import { outlookOf } from "../owner/outlook.ts";
import { liquidationStage } from "../owner/trading/held_position.ts";
import { VENUE_STATUS } from "../owner/venues.ts";
import type { Metrics } from "./metrics.ts";

const PROMETHEUS_TEXT = { "content-type": "text/plain; version=0.0.4; charset=utf-8" };

/** `/health` and `/metrics`, for the owner alone. */
export function monitoring(context: Serving, metrics: Metrics): Mount {
  return {
    paths: ["/health", "/metrics"],
    handle({ request, url: { pathname } }) {
      if (!sameSecret(bearerToken(request) ?? "", context.keys.ownerToken)) {
        const message = "Send the owner's token, from keys/owner.token, as a bearer token.";
        throw new HttpRefusal(401, message, { "www-authenticate": 'Bearer realm="bonded"' });
      }
      if (request.method !== "GET") throw new HttpRefusal(405, "Use GET here.", { allow: "GET" });
      if (pathname === "/health") return health(context);
      if (pathname === "/metrics") {
        return new Response(metrics.text(), { headers: PROMETHEUS_TEXT });
      }
      throw new RequestError("not-found", "There is only /health and /metrics here.");
    },
  };
}

/** A halt or a reached limit is shown, but is no ill health: bonded is doing what it was told. */
function health(context: Serving): Response {
  const { kind, gateway: { session } } = context.server.venue;
  const { state, stateReasons } = outlookOf(context);
  const { burn, halt, entriesHalt } = session.journal.book;
  const fault = session.fault();
  const { positions, ownersPositions = [] } = VENUE_STATUS[kind].figures(context);
  const unprotected = positions.filter((position) => position.unprotected)
    .map(({ agent, asset, side, exposure }) => ({ agent, asset, side, reason: exposure }));
  const nearLiquidation = [
    ...positions,
    ...ownersPositions.map((one) => ({ ...one, agent: OWNER })),
  ]
    .filter((position) => liquidationStage(position) > 0)
    .map(({ agent, asset, side, liquidationPrice, liquidationPercent }) => (
      { agent, asset, side, liquidationPrice, liquidationPercent }
    ));
  const healthy = fault === undefined && burn === undefined && unprotected.length === 0;
  return jsonResponse({
    healthy,
    state,
    stateReasons,
    fault: fault ?? null,
    bond: burn === undefined ? "INTACT" : "BURNED",
    halted: halt !== undefined,
    entriesHalted: entriesHalt !== undefined,
    unprotected,
    ...VENUE_WORDS[kind].onMargin && { nearLiquidation },
    coverage: session.reconciler.coverage,
  }, healthy ? 200 : 503);
}
