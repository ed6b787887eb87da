"""How the agent works, and what bounds it."""

from typing import Literal

from pydantic import BaseModel, Field

Strategy = Literal["auto", "stream", "parts"]
Effort = Literal["quick", "normal", "thorough"]


class AgentSettings(BaseModel, title="Agent"):
    effort: Effort = Field(
        default="normal",
        title="Effort",
        description="For work that fails its checks: Quick makes one attempt, Normal up to six "
        "attempts' worth in 5 minutes, and Thorough sixteen in 20.",
    )
    strategy: Strategy = Field(
        default="auto",
        title="Strategy",
        description="Stream has the model write in the conversation, and parts gives each change "
        "a prompt of its own. Auto chooses by the model's size and window.",
    )
    render_pages: bool = Field(
        default=True,
        title="Check pages in a browser",
        description="Finds script errors, dead links and unreadable text in what the agent writes.",
    )
    # Budgets, in generated tokens. They are what ends a model that would go on for ever.
    reply_tokens: int = Field(default=4_000, ge=1, title="Tokens for a reply")
    part_tokens: int = Field(default=2_000, ge=1, title="Tokens for one attempt")
    file_tokens: int = Field(default=40_000, ge=1, title="Tokens for a file")
    run_tokens: int = Field(default=120_000, ge=1, title="Tokens for a run")
    seed: int | None = Field(default=None, ge=0, lt=2**31)
    # False turns off continuation, compaction, parts and further attempts: the baseline for evals.
    extend_window: bool = True
