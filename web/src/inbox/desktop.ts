/** Desktop notifications. They are offered, and the browser is asked only once the member says yes. */
import { useLocalStorage } from "@mantine/hooks";
import { notifications } from "@mantine/notifications";
import { useNavigate } from "@tanstack/react-router";
import { useRef } from "react";
import { useTopic } from "../live";
import { destinationOf, kindOf } from "./describe";

// Browsers withhold them on plain HTTP, and a phone shows them only from a service worker.
const available =
  isSecureContext && "Notification" in window && !matchMedia("(pointer: coarse)").matches;

export function useDesktopChoice() {
  const [choice, setChoice] = useLocalStorage<"undecided" | "on" | "off">({
    key: "crewroom-desktop-notifications",
    defaultValue: "undecided",
    getInitialValueInEffect: false,
  });
  async function turn(on: boolean) {
    const granted = on && (await Notification.requestPermission()) === "granted";
    setChoice(granted ? "on" : "off");
    if (on && !granted) {
      notifications.show({ message: "Allow notifications for this site in your browser first." });
    }
  }
  return {
    available,
    offered: available && choice === "undecided",
    on: available && choice === "on" && Notification.permission === "granted",
    turn,
  };
}

/** Announces what arrives while the member is elsewhere, and takes it back once it is dealt with. */
export function useDesktopNotifications() {
  const { on } = useDesktopChoice();
  const navigate = useNavigate();
  const shown = useRef(new Map<string, Notification>());
  useTopic("inbox", ({ type, data }) => {
    if (type === "notification.added" && on && !document.hasFocus()) {
      // Every open tab gets the event, and the tag makes their notifications one.
      const notice = new Notification(kindOf(data), { body: data.prompt, tag: data.id });
      notice.onclick = () => {
        window.focus();
        void navigate(destinationOf(data));
      };
      shown.current.set(data.id, notice);
    }
    if (type === "notification.removed") {
      shown.current.get(data.id)?.close();
      shown.current.delete(data.id);
    }
  });
}
