import { Switch } from "@mantine/core";
import { useDesktopChoice } from "../inbox/desktop";
import { Section } from "../ui";
import { AllowedHosts } from "./AllowedHosts";
import { Webhooks } from "./Webhooks";

export function Notifications() {
  const { available, on, turn } = useDesktopChoice();
  return (
    <>
      <Section
        title="Desktop"
        description={
          available
            ? "Kept in this browser. It needs an open Crewroom tab."
            : "This needs a desktop browser, with Crewroom on HTTPS or on localhost."
        }
      >
        <Switch
          label="Notify me when something reaches the bell while I am elsewhere"
          disabled={!available}
          checked={on}
          onChange={(event) => void turn(event.target.checked)}
        />
      </Section>
      <Webhooks />
      <AllowedHosts />
    </>
  );
}
