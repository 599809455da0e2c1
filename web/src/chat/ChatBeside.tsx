import { ActionIcon, Drawer, Tooltip } from "@mantine/core";
import { useLocalStorage, useMediaQuery } from "@mantine/hooks";
import { IconMessage, IconX } from "@tabler/icons-react";
import { useRouter } from "@tanstack/react-router";
import { Activity, createContext, use, useEffect, useState, type ReactNode } from "react";
import { AgentAvatar, HeaderEnd } from "../ui";
import classes from "./ChatBeside.module.css";

const CloseChat = createContext<(() => void) | undefined>(undefined);
const AT_ONCE = { getInitialValueInEffect: false };

/**
 * A page with a chat at its right. Where both do not fit, the chat slides over the page. Closing it
 * only hides it, so that a draft is still there afterwards.
 */
export function ChatBeside({ chat, children }: { chat: ReactNode; children: ReactNode }) {
  const fits = useMediaQuery("(width >= 68em)", undefined, AT_ONCE);
  const docked = useLocalStorage({
    key: "crewroom-chat-open",
    defaultValue: true,
    sync: false,
    ...AT_ONCE,
  });
  const floating = useState(false);
  const [, setFloating] = floating;
  const router = useRouter();
  // A link in the chat leads to something on the page, which a floating chat would cover.
  useEffect(
    () => router.subscribe("onBeforeNavigate", () => setFloating(false)),
    [router, setFloating],
  );
  const [opened, setOpened] = fits ? docked : floating;
  const close = () => setOpened(false);
  const opener = (
    <Tooltip label="Open chat">
      <ActionIcon aria-label="Open chat" onClick={() => setOpened(true)}>
        <IconMessage size={18} />
      </ActionIcon>
    </Tooltip>
  );
  const panel = (
    <aside aria-label="Chat" className={classes.panel}>
      <CloseChat value={close}>{chat}</CloseChat>
    </aside>
  );
  return (
    <div className={classes.split}>
      <div className={classes.page}>
        <HeaderEnd value={!opened && opener}>{children}</HeaderEnd>
      </div>
      {fits ? (
        <Activity mode={opened ? "visible" : "hidden"}>{panel}</Activity>
      ) : (
        <Drawer.Root keepMounted opened={opened} onClose={close} position="right" size={440}>
          <Drawer.Overlay backgroundOpacity={0.35} />
          <Drawer.Content aria-label="Chat">{panel}</Drawer.Content>
        </Drawer.Root>
      )}
    </div>
  );
}

interface HeaderProps {
  name: string;
  agentId?: string | null;
  children?: ReactNode;
}

export function ChatHeader({ name, agentId, children }: HeaderProps) {
  return (
    <div className={classes.header}>
      <AgentAvatar agentId={agentId} name={name} size={20} />
      <h2>{name}</h2>
      {children}
      <Tooltip label="Close chat">
        <ActionIcon aria-label="Close chat" onClick={use(CloseChat)}>
          <IconX size={16} />
        </ActionIcon>
      </Tooltip>
    </div>
  );
}
