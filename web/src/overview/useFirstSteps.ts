import { useLocalStorage } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { agentsQuery, membersQuery, modelsQuery, useMe, type AgentSummary } from "../api";
import { useFlow } from "../live";
import { prioritiesQuery } from "../priorities/queries";

export interface FirstSteps {
  hasModel: boolean;
  agent?: AgentSummary;
  hasTeam: boolean;
  /** Nothing has been made yet, so every list of Overview would be empty. */
  untouched: boolean;
  hide: () => void;
}

/** How far an admin has come, judged by what exists. Nothing for others, or once it is hidden. */
export function useFirstSteps(): FirstSteps | "loading" | undefined {
  const { id, admin, personalProjectId } = useMe();
  const [hidden, setHidden] = useLocalStorage({
    key: `crewroom-started-${id}`,
    defaultValue: false,
    getInitialValueInEffect: false,
  });
  const enabled = admin && !hidden;
  const models = useQuery({ ...modelsQuery, enabled });
  const agents = useQuery({ ...agentsQuery, enabled });
  const members = useQuery({ ...membersQuery, enabled });
  const priorities = useQuery({ ...prioritiesQuery, enabled });
  const runs = useFlow(personalProjectId).state?.runs;
  if (!enabled) return undefined;
  // A list that failed is asked for again when Overview's own sections appear, and they must stay.
  if ([models, agents, members, priorities].some((it) => !it.isFetched)) return "loading";
  if (!models.data || !agents.data || !members.data) return undefined;

  const [hasModel, agent] = [models.data.length > 0, agents.data[0]];
  const hasTeam = members.data.length > 1;
  const untouched =
    !hasModel && !agent && !hasTeam && !runs?.length && priorities.data?.items.length === 0;
  return { hasModel, agent, hasTeam, untouched, hide: () => setHidden(true) };
}
