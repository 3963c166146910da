-- What has happened to each task.

-- The history of each task: its failures, and operators' actions on it. Each write deletes the task's oldest events.
CREATE TABLE cordon.event (
    task_id     bigint      NOT NULL,
    id          bigint      GENERATED ALWAYS AS IDENTITY,
    at          timestamptz NOT NULL DEFAULT now(),
    type        text        NOT NULL,  -- a TaskEvent.Type, in lower case
    message     text        NOT NULL,
    stack_trace text,
    worker      text,
    PRIMARY KEY (task_id, id)
);
