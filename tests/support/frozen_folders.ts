// The folders of fixtures that a release wrote, and that every later one must read as they are.
import { createHash } from "node:crypto";
import { globSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const FIXTURES = fileURLToPath(new URL("../fixtures", import.meta.url));

/** A folder is added at its release. Its digest is never changed. */
export const RELEASED_DIGESTS: Readonly<Record<string, string>> = {
  "format-1": "12d4f6cba5709ef9bdd4af0266b82b30be3b36ee6515e3cf37bd5de71c9fa91e",
  "format-1-wallet": "e7953bf813e5738fd5c86b248c3ee91c67f4354a3bcc826446028d759b8769f6",
  "rules-1": "a848d22895a8beb4a1b7a675c08f5143d5af99f4d11eaffb26ff9b0377bad739",
  "rules-2": "95e16280821f67f9d6a3019d5779335d2f34da171c9d57d58f430a23a4010ee7",
  "rules-3": "b34927137c2c49cea7bb6373201b6f6b76afee769372f0105d487b4b9f06514b",
  "futures-rules-1": "5705cc9283bad58fd095ff050ea8bd4227b3971f14aabac2e68d2a8934ab8e2f",
  "futures-rules-2": "02f0ff598c7d5822a987968ce09baf16ab07ecbe596db18e2b5eeeb28f8b4643",
  "futures-rules-3": "85a68d293e9eef180df7356664341c274171bfeb2235948f756994a895ea621c",
  "futures-rules-4": "80fa61c7c35a83204051cf9046a29d946d50812a4f677dce80c0c47dc6988448",
};

/** Of the name and the bytes of every file in the folder. */
export function digestOf(folder: string): string {
  const cwd = join(FIXTURES, folder);
  const hash = createHash("sha256");
  for (const name of globSync("**/*", { cwd }).map((one) => one.replaceAll("\\", "/")).sort()) {
    const path = join(cwd, name);
    if (statSync(path).isFile()) hash.update(`${name}\0`).update(Deno.readFileSync(path));
  }
  return hash.digest("hex");
}
