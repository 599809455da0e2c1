import { useQuery } from "@tanstack/react-query";
import { useMe } from "../../api";
import { lazily } from "../../ui";
import { earlierCopies } from "../offline";

const SetAside = lazily(async () => (await import("./SetAside")).SetAside);

/** Shows what this browser has that a restore took from the server. Usually it loads nothing. */
export function AfterRestore() {
  const me = useMe();
  const { data: texts } = useQuery({
    queryKey: ["set-aside", me.id, me.epoch],
    staleTime: Infinity,
    async queryFn() {
      const copies = await earlierCopies(me);
      return copies.length ? (await import("./newerTexts")).newerTexts(me, copies) : [];
    },
  });
  if (!texts?.length) return null;
  return <SetAside texts={texts} />;
}
