import { Binance, type Endpoints } from "../../../exchange/binance/mod.ts";
import type { Settings } from "../settings/settings.ts";
import { type ClientKind, endpointsOf } from "../trading/open_client.ts";

export const SPOT_CLIENT: ClientKind<Binance> = {
  addressIn: ({ exchange }) => exchange,
  open: (options) => new Binance(options),
  addressSettings: ["BINANCE_SPOT_BASE_PATH", "BINANCE_WS_API_PATH"],
};

export function requireEndpoints({ exchange }: Settings): Endpoints {
  return endpointsOf(exchange);
}
