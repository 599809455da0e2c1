import { useRef } from "react";
// Browsers withhold `crypto.randomUUID` on plain HTTP; this needs only `crypto.getRandomValues`.
import { v7 as newId } from "uuid";

/**
 * One idempotency key per draft: sending the same draft again after a lost answer repeats the key,
 * so it takes effect once. A changed draft, or the next one after `sent`, gets a new key.
 */
export function useDraftKey() {
  const last = useRef<{ draft: string; key: string }>(undefined);
  return {
    headerFor(body: object) {
      const draft = JSON.stringify(body);
      if (last.current?.draft !== draft) last.current = { draft, key: newId() };
      return { "Idempotency-Key": last.current.key };
    },
    sent() {
      last.current = undefined;
    },
  };
}
