"""A thinking model's thought: a pass of its own before the turn, within a budget."""

from dataclasses import replace

from webide.agent.aside import thinking_tokens
from webide.agent.run import Doing, Run
from webide.core import events
from webide.core.backend import Prompt


def think(run: Run, prompt: Prompt) -> Prompt:
    """The prompt with the thought. A thought that is cut is closed, which forces an answer."""
    opened = replace(prompt, thinking=True)
    wanted = thinking_tokens(run.backend.info, run.settings, run.settings.thinking)
    if not wanted or (tokens := min(wanted, run.budget.room_after(opened) // 2)) <= 0:
        return prompt
    run.commit(events.ThoughtStarted())

    def on_text(text: str) -> bool:
        run.thought += text
        run.commit(events.ThoughtGrew(text=text))
        return False

    done = run.generate(
        opened, Doing("thinking", "Thinking"), on_text, max_tokens=tokens, temperature=0.6
    )
    if done.reason != "ended":
        title = f"Thinking was ended at its budget of {done.generated_tokens:,} tokens"
        run.commit(events.NoteAdded(title=title))
    run.thought = run.thought if run.thought.strip() else ""
    return replace(prompt, thought=run.thought)
