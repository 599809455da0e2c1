/**
 * A project's tasks, live. As in a chat, nothing is shown optimistically: a card moves when the
 * server says that it has, in this tab as in every other.
 */
import { Button, VisuallyHidden } from "@mantine/core";
import { IconPlus } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { getRouteApi, useNavigate } from "@tanstack/react-router";
import { useState } from "react";
import { api, canContribute, unwrap, useProject, type Task } from "../api";
import { useBoard } from "../live";
import { ProjectPage } from "../projects/ProjectPage";
import { Confirm, lazily } from "../ui";
import { BoardContext, paramsOf, type Dialog } from "./boardContext";
import { COLUMN_LOOKS } from "./columns";
import { HandToAgent } from "./HandToAgent";
import { listsOf, type Move } from "./order";
import { EditTask, NewTask } from "./TaskForms";
import { TaskLanes } from "./TaskLanes";

const AttachToChat = lazily(async () => (await import("./AttachToChat")).AttachToChat);

const TaskView = lazily(async () => (await import("./TaskView")).TaskView);

const route = getRouteApi("/app/projects/$projectId/board");

export function BoardPage() {
  const { projectId } = route.useParams();
  return <Board key={projectId} projectId={projectId} />;
}

function Board({ projectId }: { projectId: string }) {
  const { task: openId } = route.useSearch();
  const navigate = useNavigate();
  const topic = useBoard(projectId);
  const canWrite = canContribute(useProject(projectId));
  const [dialog, ask] = useState<Dialog>();
  const moving = useMutation({
    mutationFn: ({ task, to }: { task: Task; to: Move }) =>
      unwrap(
        api.POST("/projects/{projectId}/tasks/{taskId}/move", { params: paramsOf(task), body: to }),
      ),
  });
  const move = (task: Task, to: Move) => moving.mutate({ task, to });
  const movedId = moving.variables?.task.id;
  const closeTask = () =>
    void navigate({ to: "/projects/$projectId/board", params: { projectId } });
  const newTask = (
    <Button
      variant="default"
      leftSection={<IconPlus size={14} />}
      onClick={() => ask({ kind: "add", column: "todo" })}
    >
      New task
    </Button>
  );
  return (
    <ProjectPage projectId={projectId} topic={topic} action={newTask}>
      {({ tasks }) => (
        <BoardContext value={{ lists: listsOf(tasks), canWrite, move, movedId, ask }}>
          <TaskLanes />
          {openId && !dialog && (
            <TaskView task={tasks.find(({ id }) => id === openId)} onClose={closeTask} />
          )}
          {dialog && (
            <BoardDialog
              projectId={projectId}
              dialog={dialog}
              onClose={() => ask(undefined)}
              onDelete={({ id }) => id === openId && closeTask()}
            />
          )}
          <VisuallyHidden role="status">
            {moving.data &&
              `Moved ${moving.data.title} in ${COLUMN_LOOKS[moving.data.column].title}`}
          </VisuallyHidden>
        </BoardContext>
      )}
    </ProjectPage>
  );
}

interface DialogProps {
  projectId: string;
  dialog: Dialog;
  onClose: () => void;
  onDelete: (task: Task) => void;
}

function BoardDialog({ projectId, dialog, onClose, onDelete }: DialogProps) {
  const remove = useMutation({
    mutationFn: (task: Task) =>
      api.DELETE("/projects/{projectId}/tasks/{taskId}", { params: paramsOf(task) }),
    onMutate: onDelete,
  });
  switch (dialog.kind) {
    case "add":
      return <NewTask projectId={projectId} column={dialog.column} onClose={onClose} />;
    case "edit":
      return <EditTask task={dialog.task} onClose={onClose} />;
    case "hand":
      return <HandToAgent task={dialog.task} onClose={onClose} />;
    case "attach":
      return <AttachToChat task={dialog.task} onClose={onClose} />;
    case "delete":
      return (
        <Confirm
          opened
          title="Delete this task?"
          action="Delete"
          onConfirm={() => remove.mutate(dialog.task)}
          onClose={onClose}
        >
          “{dialog.task.title}” is deleted for everyone, with any subtasks. This cannot be undone.
        </Confirm>
      );
  }
}
