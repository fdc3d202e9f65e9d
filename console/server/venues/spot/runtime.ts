import { binanceMount } from "../../../../gate/bots/spot/mount.ts";
import { AgentApi, SpotGateway } from "../../../../gate/mod.ts";
import { AGENT_INSTRUCTIONS, AGENT_OPERATIONS } from "../../../../gate/operations/mod.ts";
import { SPOT_CLIENT } from "../../../host/spot/client.ts";
import { openTrading, prepareTrading } from "../trading/open.ts";
import type { OpenVenue, VenueRuntime } from "../venues.ts";
import { spotScreen } from "../../../web/view/spot/screen.ts";

export const prepare: VenueRuntime["prepare"] = (settings) =>
  prepareTrading({
    client: SPOT_CLIENT,
    open: (options) => new AgentApi(new SpotGateway(options)),
    venueOf: tradingVenue,
    mounts: (
      agents,
      relay,
      { keys: { agentsKey }, onTrouble: report },
    ) => [binanceMount({ agents, agentsKey, relay, report })],
  }, settings);

export function tradingVenue(agents: AgentApi): OpenVenue {
  const toolkit = { operations: AGENT_OPERATIONS, instructions: AGENT_INSTRUCTIONS };
  return openTrading(agents, toolkit, spotScreen(agents.gateway));
}
