import { ADDED_HOSTS_PREFIX, BUILT_IN_HOSTS, rootsOf } from "../console/host/permissions.ts";
import { PROXY_VARIABLES } from "../exchange/system/direct_socket.ts";

const VARIABLES = ["BONDED_*", "BINANCE_*", "VAULT_*", "HOME", "USERPROFILE", "TMPDIR", "INIT_CWD"];

/**
 * The one definition of what bonded starts with, for every build and for runs from source.
 * Files start at the root because no flag can name a path that is only known at run time;
 * main.ts drops the root before it loads a command. With a bare `-R` it could not.
 */
export function permissionFlags(os: string, addedHosts: readonly string[] = []): string[] {
  const roots = rootsOf(os).join(",");
  return [
    "--no-prompt",
    `--allow-read=${roots}`,
    `--allow-write=${roots}`,
    `--allow-net=${[...BUILT_IN_HOSTS, ...addedHosts].join(",")}`,
    `--allow-env=${[...VARIABLES, ...PROXY_VARIABLES].join(",")}`,
    "--ignore-env",
    // Only for `umask`, which no narrower flag can name. It goes with the root.
    "--allow-sys",
  ];
}

/**
 * Under load, V8 would hold twice the memory, to save about half a millisecond an order. A young
 * generation this small is collected sooner than other threads can be woken to help.
 */
export const MEMORY_FLAG = "--v8-flags=--optimize-for-size,--no-parallel-scavenge";

/** What a build passes to main.ts ahead of the user's own arguments. */
export function buildArguments(addedHosts: readonly string[]): string[] {
  return addedHosts.length === 0 ? [] : [ADDED_HOSTS_PREFIX + addedHosts.join(",")];
}

if (import.meta.main) console.log(permissionFlags(Deno.build.os).join(" "));
