import { queryOptions, useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api, reread, unwrap, type PriorityEdit } from "../api";

export const prioritiesQuery = queryOptions({
  queryKey: ["priorities"],
  queryFn: () => unwrap(api.GET("/chief-of-staff/priorities")),
  // A copy that is not on screen is not kept current, and may hold a project that has been lost.
  gcTime: 0,
});

export const editPriority = (priorityId: string, body: PriorityEdit) =>
  unwrap(
    api.PATCH("/chief-of-staff/priorities/{priorityId}", {
      params: { path: { priorityId } },
      body,
    }),
  );

/** A write that is over once the list has been read again, so a conflict shows beside the truth. */
export function usePriorityWrite<Output, Input = void>(write: (input: Input) => Promise<Output>) {
  return useMutation({
    mutationFn: write,
    meta: { inlineError: true },
    onSettled: () => reread(prioritiesQuery.queryKey),
  });
}

/**
 * For clicks that come faster than answers. Each shows at once, and is sent with the revision that
 * the one before it returned. So they never conflict with each other, and a real conflict stops all.
 */
export function useQuickWrites<Value>(
  revision: number,
  write: (value: Value, revision: number) => Promise<number>,
) {
  const [last, setLast] = useState<{ value: Value; saved: Promise<number>; at?: number }>();
  const ahead = last && revision < (last.at ?? Infinity) ? last : undefined;
  const { mutate, error } = usePriorityWrite((saved: Promise<number>) => saved);

  function change(value: Value, onError?: () => void) {
    const saved = (ahead?.saved ?? Promise.resolve(revision)).then((read) => write(value, read));
    setLast({ value, saved });
    mutate(saved, {
      onSuccess: (at) => setLast({ value, saved, at }),
      onError: () => setLast(undefined),
    });
    // `mutate` tells only its latest caller.
    saved.catch(() => onError?.());
  }
  return { unsaved: ahead?.value, change, error };
}
