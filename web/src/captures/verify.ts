// Browsers withhold `crypto.subtle` on plain HTTP.
import { digest } from "lib0/hash/sha256";
import type { CapturedFile } from "../api";

/** Throws unless these are the bytes that the manifest names. */
export function verify(bytes: Uint8Array, file: Pick<CapturedFile, "size" | "sha256">) {
  const damaged = (what: string) =>
    new Error(`This file’s ${what} does not match the saved manifest, so it is not shown.`);
  if (bytes.length !== file.size) throw damaged("size");
  const pairs = Array.from(digest(bytes), (byte) => byte.toString(16).padStart(2, "0"));
  if (pairs.join("") !== file.sha256) throw damaged("SHA-256");
}
