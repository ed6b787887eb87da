// Generated from the pydantic models by scripts/protocol_types.py. Do not edit.

export type Answer = "once" | "always" | "deny";
export type Card = UserCard | SteeringCard | ThoughtCard | ReplyCard | FileCard | ToolCard | ApprovalCard | QuestionCard | NoteCard | ClosingCard;
export type CardChange = PutCard | AppendText;
export type Command = OpenConversation | NewConversation | SendMessage | WithdrawMessage | StopRun | ResumeRun | KeepAttempt | CompactHistory | AnswerApproval | AnswerQuestion | SetTodos | StopJob | CancelDownload;
export type Mode = "apply" | "ask" | "plan";
export type Notice = Progress | Snapshot | Update | ProjectStatus | FilesChanged | TopicChanged | CommandFailed | SetupStatus | Heartbeat;

export interface AnswerApproval {
  type: "answer_approval";
  id: string;
  answer: Answer;
}

export interface AnswerQuestion {
  type: "answer_question";
  id: string;
  text: string;
}

export interface AppendText {
  op: "append";
  id: string;
  text: string;
}

export interface Approval {
  kind: "command" | "overwrite" | "edit" | "decision" | "server" | "tool" | "trust" | "checks" | "secret";
  subject: string;
  reason: string;
  scope: string;
  from_project: boolean;
}

export interface ApprovalCard {
  kind: "approval";
  id: string;
  approval: Approval;
  answer: Answer | "withdrawn" | null;
}

export interface Attempt {
  number: number;
  first: number;
  how: string;
  splices: Splice[];
  tried: string[];
  failure: string;
  is_usable: boolean;
  is_best: boolean;
}

export interface CancelDownload {
  type: "cancel_download";
}

export interface ClosingCard {
  kind: "closing";
  id: string;
  report: Report;
}

export interface CommandFailed {
  type: "command_failed";
  command: string;
  message: string;
}

export interface CompactHistory {
  type: "compact_history";
}

export interface ConversationInfo {
  id: string;
  title: string;
  running: boolean;
}

export interface EngineStatus {
  state: "ready" | "building" | "missing";
  detail: string;
  progress: number | null;
  download_bytes: number | null;
  seconds_left: number | null;
}

export interface Entry {
  name: string;
  path: string;
  kind: "file" | "folder";
  ignored: boolean;
}

export interface Failure {
  tool: string;
  subject: string;
  message: string;
}

export interface FileCard {
  kind: "file";
  id: string;
  path: string;
  state: "writing" | "editing" | "written" | "unchanged" | "unfinished" | "discarded" | "failed";
  base: string | null;
  text: string;
  hash: string | null;
  lines: number;
  added: number;
  removed: number;
  changed_ranges: [number, number][];
  continuations: number;
  problems: Problem[];
  attempts: Attempt[];
  kept: number[];
}

export interface FilesChanged {
  type: "files_changed";
  paths: string[];
  saved: boolean;
}

export interface Heartbeat {
  type: "heartbeat";
}

export interface JobInfo {
  id: number;
  command: string;
  running: boolean;
  exit_code: number | null;
  output_tail: string;
}

export interface KeepAttempt {
  type: "keep_attempt";
  number: number;
  mode?: Mode;
}

export interface ModelChoice {
  name: string;
  description: string;
  download_bytes: number;
  fits: boolean;
  installed: boolean;
}

export interface ModelStatus {
  state: "none" | "downloading" | "waiting_for_engine" | "converting" | "loading" | "ready" | "failed";
  name: string;
  detail: string;
  download_bytes: number | null;
  progress: number | null;
  seconds_left: number | null;
  window: number | null;
  fills_in_middle: boolean;
  gpu_layers: number;
  location: string;
  server: string;
  facts: Record<string, string>;
  limits: string[];
}

export interface NewConversation {
  type: "new_conversation";
}

export interface NoteCard {
  kind: "note";
  id: string;
  title: string;
  text: string;
}

export interface OpenConversation {
  type: "open_conversation";
  conversation?: string | null;
}

export interface Problem {
  path: string;
  kind: string;
  message: string;
  line: number | null;
}

export interface Progress {
  type: "progress";
  activity: "idle" | "waiting_for_model" | "reading_prompt" | "thinking" | "replying" | "drafting" | "running_tool" | "checking" | "retrying" | "waiting_for_approval";
  text: string;
  fraction: number | null;
  context_tokens: number;
  tokens_per_second: number | null;
}

export interface ProjectStatus {
  type: "project";
  name: string;
  root: string;
  conversations: ConversationInfo[];
  jobs: JobInfo[];
}

export interface PromptSection {
  title: string;
  text: string;
  tokens: number;
}

export interface PutCard {
  op: "put";
  card: Card;
}

export interface Question {
  text: string;
  choices: string[];
}

export interface QuestionCard {
  kind: "question";
  id: string;
  question: Question;
  open: boolean;
  answer: string | null;
}

export interface Reference {
  path: string;
  lines?: [number, number] | null;
  label?: string;
  evidence?: string;
  supporting?: boolean;
}

export interface ReplyCard {
  kind: "reply";
  id: string;
  text: string;
}

export interface Report {
  status: "done" | "incomplete" | "stopped" | "failed";
  reason: string;
  reply: string;
  verified: boolean;
  checks: string[];
  kit: string[];
  files: string[];
  removed: string[];
  failures: Failure[];
  problems: Problem[];
  continuations: number;
  parts: number;
  compactions: number;
  model_characters: number;
  prompt_tokens_evaluated: number;
  generated_tokens: number;
  peak_window_tokens: number;
  seconds: number;
}

export interface ResumeRun {
  type: "resume_run";
  mode?: Mode | null;
}

export interface RunState {
  running: boolean;
  can_resume: boolean;
  todos: Required<Todo>[];
  waiting: WaitingMessage[];
}

export interface SendMessage {
  type: "send_message";
  text: string;
  references?: Reference[];
  mode?: Mode;
}

export interface SetTodos {
  type: "set_todos";
  todos: Todo[];
}

export interface SetupStatus {
  type: "setup";
  engine: EngineStatus;
  model: ModelStatus;
  notes: string[];
  choices: ModelChoice[];
  transfer: ModelStatus | null;
  better: string;
}

export interface Snapshot {
  type: "snapshot";
  conversation: string;
  seq: number;
  cards: Card[];
  run: RunState;
  progress: Progress;
}

export interface Splice {
  path: string;
  base: string | null;
  line: number;
  old: string;
  new: string;
}

export interface SteeringCard {
  kind: "steering";
  id: string;
  text: string;
  references: Required<Reference>[];
}

export interface StopJob {
  type: "stop_job";
  job: number;
}

export interface StopRun {
  type: "stop_run";
}

export interface ThoughtCard {
  kind: "thought";
  id: string;
  text: string;
}

export interface Todo {
  text: string;
  status?: "pending" | "active" | "done" | "failed";
}

export interface ToolCard {
  kind: "tool";
  id: string;
  tool: string;
  subject: string;
  state: "running" | "ok" | "failed" | "denied" | "cancelled";
  summary: string;
  text: string;
}

export interface TopicChanged {
  type: "topic_changed";
  topic: string;
}

export interface Update {
  type: "update";
  conversation: string;
  seq: number;
  count: number;
  changes: CardChange[];
  run: RunState | null;
}

export interface UserCard {
  kind: "user";
  id: string;
  text: string;
  references: Required<Reference>[];
  mode: Mode;
}

export interface WaitingMessage {
  id: number;
  text: string;
  references: Required<Reference>[];
}

export interface WithdrawMessage {
  type: "withdraw_message";
  id: number;
}
