import { Modal, TextInput } from "@mantine/core";
import { IconSearch } from "@tabler/icons-react";
import { useNavigate, useRouter } from "@tanstack/react-router";
import { useEffect, useId, useState, type KeyboardEvent } from "react";
import { useReturnFocus } from "../ui";
import type { Choice } from "./commands";
import classes from "./Palette.module.css";
import { useChoices } from "./useChoices";

/** The list, and after it the dialog of the action that was chosen from it. */
export function Palette({ onClose }: { onClose: () => void }) {
  const [chosen, setChosen] = useState<Choice>();
  const navigate = useNavigate();
  const router = useRouter();
  useEffect(() => router.subscribe("onBeforeNavigate", onClose), [router, onClose]);
  useReturnFocus();

  function choose(choice: Choice) {
    if (choice.dialog) return setChosen(choice);
    onClose();
    choice.run?.();
    if (choice.link) void navigate(choice.link);
  }

  if (chosen?.dialog) return <chosen.dialog onClose={onClose} />;
  return (
    <Modal.Root opened onClose={onClose} size={600} radius={12} yOffset="12vh" zIndex={250}>
      <Modal.Overlay backgroundOpacity={0.35} />
      <Modal.Content aria-label="Command palette">
        <Finder onChoose={choose} />
      </Modal.Content>
    </Modal.Root>
  );
}

const keepInView = (option: HTMLElement | null) => option?.scrollIntoView({ block: "nearest" });

function Finder({ onChoose }: { onChoose: (choice: Choice) => void }) {
  const listId = useId();
  const [text, setText] = useState("");
  const [activeId, setActiveId] = useState<string>();
  const { groups, searching, failure } = useChoices(text.trim());
  const all = groups.flatMap(([, choices]) => choices);
  const active = all.find(({ id }) => id === activeId) ?? all[0];
  const optionId = (choice: Choice) => `${listId}-${all.indexOf(choice)}`;

  function onKeyDown({ key, nativeEvent }: KeyboardEvent) {
    if (!active || nativeEvent.isComposing) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[key];
    if (step) setActiveId(all.at((all.indexOf(active) + step) % all.length)?.id);
    else if (key === "Enter") onChoose(active);
    else return;
    nativeEvent.preventDefault();
  }

  const nothing = all.length === 0 && "Nothing matches. Try fewer or different words.";
  return (
    <>
      <TextInput
        role="combobox"
        aria-label="Find a document, an agent, a run or an action"
        aria-expanded={all.length > 0}
        aria-controls={listId}
        aria-activedescendant={active && optionId(active)}
        placeholder="Find a document, agent, run or action…"
        autoComplete="off"
        data-autofocus
        variant="unstyled"
        size="lg"
        maxLength={200}
        className={classes.field}
        leftSection={<IconSearch size={16} />}
        value={text}
        onChange={({ target }) => {
          setText(target.value);
          setActiveId(undefined);
        }}
        onKeyDown={onKeyDown}
      />
      <div
        id={listId}
        role="listbox"
        aria-label="Results"
        hidden={all.length === 0}
        className={classes.list}
      >
        {groups.map(([title, choices]) => (
          <div key={title} role="group" aria-label={title}>
            <div aria-hidden className={classes.group}>
              {title}
            </div>
            {choices.map((choice) => (
              <div
                key={choice.id}
                ref={choice === active ? keepInView : undefined}
                id={optionId(choice)}
                role="option"
                aria-selected={choice === active}
                className={classes.option}
                onMouseMove={() => setActiveId(choice.id)}
                onClick={() => onChoose(choice)}
              >
                {choice.icon}
                <span>{choice.label}</span>
                <small>{choice.place}</small>
              </div>
            ))}
          </div>
        ))}
      </div>
      <div role="status" className={classes.status}>
        {failure ?? (searching ? "Searching…" : nothing)}
      </div>
    </>
  );
}
