import { Avatar } from "@mantine/core";
import { IconSparkles } from "@tabler/icons-react";
import { useKnownAgents } from "../api";

const COLORS = ["brand", "teal", "grape", "orange", "cyan", "pink", "blue"];

const LEADING_EMOJI = new RegExp("^\\p{RGI_Emoji}", "v");

interface Props {
  name: string;
  size?: number;
}

/** People are round and agents are square, so that the two can be told apart at a glance. */
export function MemberAvatar({ name, size = 22 }: Props) {
  return (
    <Avatar aria-hidden name={name} size={size} color="initials" allowedInitialsColors={COLORS}>
      <span style={{ fontSize: size / 2, fontWeight: 600 }}>{[...name][0]?.toUpperCase()}</span>
    </Avatar>
  );
}

/** Shows the emoji that the agent's `avatar` starts with. An address there is never fetched. */
export function AgentAvatar({ agentId, name, size = 22 }: Props & { agentId?: string | null }) {
  const avatar = useKnownAgents(Boolean(agentId))?.get(agentId ?? "")?.avatar;
  const emoji = avatar && LEADING_EMOJI.exec(avatar)?.[0];
  return (
    <Avatar
      aria-hidden
      name={name}
      size={size}
      radius={size / 4}
      color="initials"
      allowedInitialsColors={COLORS}
    >
      {emoji ? (
        <span style={{ fontSize: size * 0.6 }}>{emoji}</span>
      ) : (
        <IconSparkles size={Math.round(size * 0.6)} />
      )}
    </Avatar>
  );
}
